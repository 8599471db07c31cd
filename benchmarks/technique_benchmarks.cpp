#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "benchmarks/benchmarks.hpp"
#include "core/base/random.hpp"
#include "core/base/stopwatch.hpp"
#include "core/experiment/devices.hpp"
#include "core/experiment/flight.hpp"
#include "core/scene/load_scene.hpp"
#include "techniques/registry.hpp"

namespace forestlod {
namespace {

Scene load(const BenchmarkTree& tree) {
  const std::string text =
      fmt::format(R"({{"trees": [{{"species": "{}", "grade": "{}"}}]}})", tree.species, tree.grade);
  return load_scene(read_input(JsonNode::parse(text, "benchmark")), [](std::string_view /*note*/) {});
}

void time_build(benchmark::State& state, const TechniqueInfo& info, const BenchmarkTree& tree) {
  const Scene scene = load(tree);
  while (state.KeepRunning()) info.make()->build(scene, {});
}

/// The large tree with `count` leaves of the same total area, scattered about its own.
Scene tree_with_leaves(size_t count) {
  Scene scene = load(benchmark_trees.back());
  Stand& stand = scene.stands.front();
  Prototype prototype = stand.prototype;
  const std::vector<Leaf> own = std::exchange(prototype.leaves, {});
  Random random(1);
  for (size_t index = 0; index < count; ++index) {
    Leaf& leaf = prototype.leaves.emplace_back(own[index * own.size() / count]);
    for (const int axis : {0, 1, 2}) leaf.position[axis] += random.between(-0.1F, 0.1F);
    leaf.scale *= std::sqrt(static_cast<float>(own.size()) / static_cast<float>(count));
  }
  const std::vector<Tree> trees = stand.trees;
  stand = Stand(std::move(prototype));
  stand.trees = trees;
  return scene;
}

/// The time is that of 100,000 leaves, with no cache.
void time_build_scaling(benchmark::State& state, const TechniqueInfo& info) {
  const auto build_s = [&](size_t leaves) {
    const Scene scene = tree_with_leaves(leaves);
    const std::unique_ptr<Technique> technique = info.make();
    const Stopwatch watch;
    technique->build(scene, {});
    return watch.seconds();
  };
  while (state.KeepRunning()) {
    const double few_s = build_s(100'000);
    const double many_s = build_s(1'000'000);
    state.SetIterationTime(few_s);
    state.counters["million_leaves_s"] = many_s;
    state.counters["ratio"] = many_s / few_s;
  }
}

/// The whole frame, with the ground and sky, `along` a dolly.
void time_frame(benchmark::State& state, const TechniqueInfo& info, const BenchmarkTree& tree, double along) {
  const Scene scene = load(tree);
  const std::unique_ptr<Technique> technique = info.make();
  technique->build(scene, {});
  const Gpu device = choose_gpu(list_gpus(), "");
  OpenGpu gpu(device, false, {});
  const std::unique_ptr<Renderer> renderer = gpu.renderer(scene, *technique, scene.environment.features());
  constexpr glm::ivec2 size_px{640, 360};
  const Flight flight{lay_path({}, scene, size_px, 8), size_px};
  const View view{flight.view(flight.tick_at(along)).camera, size_px};
  renderer->update(view);
  state.counters["triangles"] = static_cast<double>(renderer->draw(view, Capture::counts).triangles);
  renderer->draw(view, Capture::none);
  while (state.KeepRunning()) {
    renderer->update(view);
    renderer->draw(view, Capture::none);
  }
  state.counters["gpu_bytes"] = static_cast<double>(renderer->ledger().peak().total());
  state.SetLabel(device.info().software ? "software driver" : device.info().name);
}

}  // namespace

void register_technique_benchmarks() {
  for (const TechniqueInfo& info : for_any_tree(built_in_techniques())) {
    benchmark::RegisterBenchmark(fmt::format("build_scaling/{}", info.name), time_build_scaling, info)
        ->UseManualTime()
        ->Iterations(1);
    for (const BenchmarkTree& tree : benchmark_trees) {
      const auto name = [&](std::string_view what) { return fmt::format("{}/{}/{}", what, info.name, tree.size); };
      benchmark::RegisterBenchmark(name("build"), time_build, info, tree)->UseRealTime();
      benchmark::RegisterBenchmark(name("frame_near"), time_frame, info, tree, 0.0)->UseRealTime()->Iterations(20);
      benchmark::RegisterBenchmark(name("frame_far"), time_frame, info, tree, 1.0)->UseRealTime()->Iterations(20);
    }
  }
}

}  // namespace forestlod
