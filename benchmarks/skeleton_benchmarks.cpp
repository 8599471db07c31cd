#include <benchmark/benchmark.h>

#include <cstdlib>

#include "benchmarks/benchmarks.hpp"
#include "core/tree/grow/skeleton.hpp"
#include "core/tree/species/arbaro.hpp"

namespace forestlod {
namespace {

void time_skeleton(benchmark::State& state, const Species& species) {
  uint64_t seed = 0;
  double leaves = 0;
  while (state.KeepRunning()) leaves += static_cast<double>(grow_skeleton(species, 1 + seed++ % 5).leaves.size());
  state.counters["leaves"] = {leaves, benchmark::Counter::kAvgIterations};
}

void add(const Species& species) {
  benchmark::RegisterBenchmark("skeleton/" + species.name, time_skeleton, species)->UseRealTime();
}

}  // namespace

void register_skeleton_benchmarks() {
  for (const std::string_view name : preset_names()) add(load_preset(name));
  if (const char* samples = std::getenv("FORESTLOD_SAMPLE_DATA")) {
    for (const char* name : {"quaking_aspen.xml", "weeping_willow.xml"}) {
      add(read_arbaro(std::filesystem::path(samples) / "species" / name));
    }
  }
}

}  // namespace forestlod
