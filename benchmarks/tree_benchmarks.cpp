#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "benchmarks/benchmarks.hpp"
#include "core/tree/grow/grow.hpp"

namespace forestlod {
namespace {

void paint(benchmark::State& state, std::string_view name, Grade grade) {
  const Species species = load_preset(name);
  while (state.KeepRunning()) benchmark::DoNotOptimize(paint_materials(species, grade));
}

void grow(benchmark::State& state, std::string_view name, Grade grade) {
  const Species species = load_preset(name);
  const TreeMaterials materials = paint_materials(species, grade);
  const Prototype tree = grow_tree(species, grade, 1, materials);
  while (state.KeepRunning()) benchmark::DoNotOptimize(grow_tree(species, grade, 1, materials));
  // Leaves are copies of a few meshes, so their triangles cost far less than the wood's.
  const auto rate = benchmark::Counter::kIsIterationInvariantRate;
  state.counters["triangles"] = {static_cast<double>(count_triangles(tree)), rate};
  state.counters["wood_triangles"] = {static_cast<double>(count_triangles(tree.wood)), rate};
}

}  // namespace

void register_tree_benchmarks() {
  for (const std::string_view name : preset_names()) {
    for (const Grade grade : {Grade::game, Grade::film}) {
      const std::string tree = fmt::format("{}/{}", name, name_of(grade, grade_names));
      benchmark::RegisterBenchmark("paint/" + tree, paint, name, grade)->UseRealTime();
      benchmark::RegisterBenchmark("grow/" + tree, grow, name, grade)->UseRealTime();
    }
  }
}

}  // namespace forestlod
