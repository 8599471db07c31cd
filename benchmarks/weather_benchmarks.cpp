#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <ctime>

#include "benchmarks/benchmarks.hpp"
#include "core/base/stopwatch.hpp"
#include "core/experiment/devices.hpp"
#include "core/experiment/flight.hpp"
#include "core/scene/load_scene.hpp"
#include "techniques/registry.hpp"

namespace forestlod {
namespace {

/// All deciduous, since an evergreen has no seasons to pay for.
const Scene& broadleaf_wood() {
  static const Scene scene =
      load_scene(read_input(JsonNode::parse(R"({"trees": [{"species": "maple", "count": 150, "prototypes": 1},
                                               {"species": "birch", "count": 150, "prototypes": 1}]})",
                                            "benchmark")),
                 [](std::string_view /*note*/) {});
  return scene;
}

/// Draws one view in still summer air and in an autumn wind, in turn. No leaf has fallen, which would save work.
void time_weather(benchmark::State& state, const TechniqueInfo& info, PathShape shape, double along) {
  const Scene& scene = broadleaf_wood();
  const std::unique_ptr<Technique> technique = info.make();
  technique->build(scene, {});
  OpenGpu gpu(choose_gpu(list_gpus(), ""), false, {});
  constexpr glm::ivec2 size_px{640, 360};
  const Flight flight{lay_path({"", shape}, scene, size_px, 8), size_px};
  std::array<View, 2> views;
  views.fill(flight.view(flight.tick_at(along)));
  views[1].environment = {.wind_m_s = 6, .autumn = 1};
  const std::unique_ptr<Renderer> renderer = gpu.renderer(scene, *technique, views[1].environment.features());
  for (const View& view : views) {
    renderer->update(view);
    renderer->draw(view, Capture::none);
  }
  std::array<double, 2> seconds{};
  std::array<double, 2> processor_ticks{};
  while (state.KeepRunning()) {
    for (size_t index = 0; index < views.size(); ++index) {
      const Stopwatch watch;
      const std::clock_t start = std::clock();
      renderer->update(views.at(index));
      renderer->draw(views.at(index), Capture::none);
      seconds.at(index) += watch.seconds();
      processor_ticks.at(index) += static_cast<double>(std::clock() - start);
    }
  }
  state.counters["still_ms"] = 1000 * seconds[0] / static_cast<double>(state.iterations());
  state.counters["added"] = seconds[1] / seconds[0] - 1;
  state.counters["added_cpu"] = processor_ticks[1] / processor_ticks[0] - 1;
}

}  // namespace

void register_weather_benchmarks() {
  for (const TechniqueInfo& info : for_any_tree(built_in_techniques())) {
    const auto add = [&](std::string_view place, PathShape shape, double along) {
      benchmark::RegisterBenchmark(fmt::format("weather/{}/{}", info.name, place), time_weather, info, shape, along)
          ->UseRealTime()
          ->Iterations(6);
    };
    add("inside", PathShape::walk, 1);
    add("above", PathShape::flyover, 0.5);
  }
}

}  // namespace forestlod
