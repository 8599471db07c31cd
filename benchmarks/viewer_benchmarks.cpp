#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <future>

#include "benchmarks/benchmarks.hpp"
#include "core/base/files.hpp"
#include "core/base/stopwatch.hpp"
#include "tests/support/virtual_display.hpp"

namespace forestlod {
namespace {

/// A quarter of the way across the first pane, in a window of the default size.
constexpr glm::ivec2 in_first_pane(510, 300);

bool shows_a_picture(const VirtualDisplay& display) {
  // The window's own colours are all near grey.
  const Rgba8 pixel = display.row(in_first_pane.y).at(in_first_pane.x);
  return std::max({pixel.r, pixel.g, pixel.b}) - std::min({pixel.r, pixel.g, pixel.b}) > 6;
}

/// Drags the sun's slider to and fro, which keeps the panes drawing, and counts the places at which it is shown.
double control_frames_per_s(const VirtualDisplay& display) {
  constexpr int slider_y = 94;
  std::string moves;
  for (int step = 0; step < 500; ++step)
    moves += fmt::format(" mousemove {} {} sleep 0.008", 190 + std::abs(step % 320 - 160), slider_y);
  display.click({125, 42});
  display.xdotool(fmt::format("mousemove 350 {} sleep 0.2 mousedown 1", slider_y));
  const auto dragging = std::async(std::launch::async, [&] { display.xdotool(moves); });
  const Stopwatch watch;
  std::vector<Rgba8> last;
  int frames = 0;
  while (dragging.wait_for(std::chrono::milliseconds(4)) != std::future_status::ready) {
    std::vector<Rgba8> row = display.row(slider_y);
    row.resize(376);
    frames += row != last ? 1 : 0;
    last = std::move(row);
  }
  return frames / watch.seconds();
}

/// The time is from the start of the command to its first picture, with a full cache.
void run_viewer(benchmark::State& state, const std::filesystem::path& scratch, const std::string& input) {
  if (!VirtualDisplay::available()) return state.SkipWithMessage("Xvfb and xdotool are not installed");
  remove_all(scratch);
  const VirtualDisplay display(scratch);
  display.open_viewer(input);
  if (!display.wait_for_rest() || display.quit_viewer() != 0) return state.SkipWithError("the viewer failed");
  while (state.KeepRunning()) {
    display.start_viewer(input);
    if (!eventually([&] { return shows_a_picture(display); })) state.SkipWithError("no picture came");
  }
  state.counters["control_frames_per_s"] = control_frames_per_s(display);
}

}  // namespace

void register_viewer_benchmarks(const std::filesystem::path& scratch) {
  for (const auto& [name, input] :
       {std::pair("one_tree", "maple"),
        {"forest", "birch --trees 2000 --path flyover"},
        {"slow_panes", "ash --grade film --trees 3 --technique full --technique cluster_lod"}}) {
    benchmark::RegisterBenchmark(fmt::format("viewer/{}", name), run_viewer, scratch, input)
        ->UseRealTime()
        ->Iterations(1);
  }
}

}  // namespace forestlod
