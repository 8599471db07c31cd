#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "benchmarks/benchmarks.hpp"
#include "core/base/stopwatch.hpp"
#include "core/experiment/devices.hpp"
#include "core/experiment/flight.hpp"
#include "core/lod/cells.hpp"
#include "core/scene/load_scene.hpp"
#include "techniques/cells_impostors/cells_impostors.hpp"
#include "techniques/cells_impostors/impostor.hpp"
#include "techniques/cells_impostors/mesh_levels.hpp"

namespace forestlod {
namespace {

Scene load(const std::string& trees) {
  return load_scene(read_input(JsonNode::parse(fmt::format(R"({{"trees": [{}]}})", trees), "benchmark")),
                    [](std::string_view /*note*/) {});
}

/// The host's search for what the camera sees, which a frame makes in `draw`.
double mean_cull_ms(const Scene& scene, const Flight& flight) {
  double seconds = 0;
  for (const Stand& stand : scene.stands) {
    std::array ends{35.0F, 70.0F, 150.0F, 300.0F};
    for (float& end : ends) end = px_per_m_at(end, stand.bounds);
    Cells cells(stand, level_rule(stand, ends, 0.05F), 64);
    LodClock clock(0.6F);
    Cells::Visible visible;
    for (int tick = 0; tick < std::ssize(flight.moments); ++tick) {
      const View view = flight.view(tick);
      cells.update(clock.step_to({view.camera.eye, view.focal_px(), view.time_s, view.cut}));
      const glsl::Frustum frustum = view.frustum();
      const Stopwatch watch;
      cells.find_visible(frustum, {}, view.camera.eye, visible);
      seconds += watch.seconds();
    }
  }
  return 1000 * seconds / static_cast<double>(flight.moments.size());
}

/// Every tick of a walk: choosing levels, running fades, and rewriting and uploading tables.
void time_update(benchmark::State& state, int trees, int lines) {
  const Scene scene = load(fmt::format(R"({{"species": "oak", "count": {0}, "prototypes": 4}},
      {{"species": "birch", "count": {0}, "prototypes": 4}}, {{"species": "spruce", "count": {0}, "prototypes": 4}})",
                                       trees / 3));
  const std::unique_ptr<Technique> technique = cells_impostors_technique().make();
  // An impostor's texels play no part in an update.
  read_params(JsonNode::parse(R"({"impostor_size_px": 16, "impostor_views": 4})", "benchmark"), technique->params());
  technique->build(scene, {});
  OpenGpu gpu(choose_gpu(list_gpus(), ""), false, {});
  const std::unique_ptr<Renderer> renderer = gpu.renderer(scene, *technique, scene.environment.features());
  const glm::ivec2 size_px(lines * 16 / 9, lines);
  const Flight flight{lay_path({"walk", PathShape::walk}, scene, size_px, 8), size_px};
  const auto ticks = static_cast<int>(flight.moments.size());
  while (state.KeepRunning()) {
    renderer->update(flight.view(0));
    const Stopwatch watch;
    for (int tick = 1; tick < ticks; ++tick) renderer->update(flight.view(tick));
    state.SetIterationTime(watch.seconds() / (ticks - 1));
  }
  state.counters["cull_ms"] = mean_cull_ms(scene, flight);
}

void time_impostors(benchmark::State& state, std::string_view species) {
  const Scene scene = load(fmt::format(R"({{"species": "{}", "count": 200}})", species));
  while (state.KeepRunning()) {
    parallel_for(scene.stands.size(), [&](size_t stand) {
      benchmark::DoNotOptimize(cells_impostors::bake_impostor(scene.stands[stand], {}));
    });
  }
  state.counters["impostors"] = static_cast<double>(scene.stands.size());
}

}  // namespace

void register_cells_benchmarks() {
  for (const int lines : {360, 1080}) {
    for (const int trees : {600, 6000, 60'000, 600'000}) {
      benchmark::RegisterBenchmark(fmt::format("update/{}_lines/{}_trees", lines, trees), time_update, trees, lines)
          ->UseManualTime()
          ->Iterations(5);
    }
  }
  for (const std::string_view species : preset_names()) {
    benchmark::RegisterBenchmark(fmt::format("impostors/{}", species), time_impostors, species)
        ->UseRealTime()
        ->Iterations(1);
  }
}

}  // namespace forestlod
