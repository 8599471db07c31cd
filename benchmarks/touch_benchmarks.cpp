#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "benchmarks/benchmarks.hpp"
#include "core/scene/load_scene.hpp"
#include "core/touch/simulation.hpp"

namespace forestlod {
namespace {

/// The scene of experiments/papers/broadleaf_interaction.json, with more trees on a grid that the figure does not
/// reach.
Scene talks_scene(int64_t trees) {
  std::string positions = "[0, 0]";
  for (int64_t tree = 1; tree < trees; ++tree)
    positions += fmt::format(", [{}, {}]", tree % 100 * 5 - 250, -5 - tree / 100 * 5);
  const std::string text = fmt::format(
      R"({{"trees": [{{"species": {{"preset": "bush", "leaf": {{"style": "lobed"}}, "ops": {{"leaves": {{"count": 15}}}}}},
                      "grade": "film", "prototypes": 1, "scale": 1, "yaw_deg": 0, "positions": [{}]}}],
          "bodies": [{{"triangles": 100000, "path": [{{"time_s": 0, "at": [-1.2, 0.55]}}, {{"time_s": 2, "at": [1.2, 0.55]}}]}}]}})",
      positions);
  return load_scene(read_input(JsonNode::parse(text, "benchmark")), [](std::string_view /*note*/) {});
}

/// The mean step while the figure is in the crown.
void time_step(benchmark::State& state) {
  const Scene scene = talks_scene(state.range());
  while (state.KeepRunning()) {
    Simulation simulation(scene);
    simulation.advance_to(0.5, {});
    simulation.advance_to(1.7, {});
    const StepTimes spent = simulation.stir().times;
    state.SetIterationTime(spent.total_ms() / spent.steps / 1000);
    state.counters["refit_ms"] = spent.refit_ms / spent.steps;
    state.counters["rays_ms"] = spent.rays_ms / spent.steps;
    state.counters["solve_ms"] = spent.solve_ms / spent.steps;
    state.counters["longest_ms"] = spent.longest_ms;
  }
  const Prototype& tree = scene.stands[0].prototype;
  state.counters["hinges"] = static_cast<double>(tree.joints.size() + tree.leaves.size());
  state.counters["tree_faces"] = static_cast<double>(count_triangles(tree));
  state.counters["body_faces"] = static_cast<double>(scene.bodies.all[0].mesh.triangles());
}

}  // namespace

void register_touch_benchmarks() {
  benchmark::RegisterBenchmark("touch/step", time_step)->Arg(1)->Arg(10'000)->UseManualTime()->Iterations(5);
}

}  // namespace forestlod
