#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "benchmarks/benchmarks.hpp"
#include "core/scene/prototype_cache.hpp"

namespace forestlod {

void register_prototype_benchmarks(const std::filesystem::path& scratch) {
  for (const BenchmarkTree& tree : benchmark_trees) {
    for (const bool cached : {false, true}) {
      benchmark::RegisterBenchmark(fmt::format("prototypes/{}/{}", cached ? "cached" : "grown", tree.size),
                                   [=](benchmark::State& state) {
                                     const TreeSpec twelve{load_preset(tree.species), 12,
                                                           tree.grade == "film" ? Grade::film : Grade::game};
                                     const Cache disk = cached ? Cache(scratch) : Cache();
                                     PrototypeCache(disk).stands(twelve, 1);
                                     while (state.KeepRunning())
                                       benchmark::DoNotOptimize(PrototypeCache(disk).stands(twelve, 1));
                                   })
          ->UseRealTime();
    }
  }
}

}  // namespace forestlod
