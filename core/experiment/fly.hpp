#pragma once

#include <functional>

#include "core/base/progress.hpp"
#include "core/experiment/flight.hpp"
#include "core/experiment/frame_result.hpp"
#include "core/reference/reference.hpp"
#include "core/render/renderer.hpp"

// A renderer along a flight: once for its counts and errors, and apart from that for its times.

namespace forestlod {

/// Takes a renderer through a flight's ticks in order.
class Pilot {
 public:
  /// What the frames are for. A time does not depend on what the temporal resolve remembers.
  enum class Purpose { pictures, times };

  Pilot(Renderer& renderer, const Flight& flight, Purpose purpose = Purpose::pictures);

  /// Updates every tick before `tick`, and draws the last of them, or as many as `taa` needs to settle.
  /// The first view stands in for ticks before the start. The caller then updates and draws the view that this returns.
  /// It is never a cut: that would forget the history, and charge a start-up to techniques that keep state.
  /// If the tick before is drawn here, `picture_before` gets it.
  View approach(int tick, Image8* picture_before = nullptr);

 private:
  Renderer& renderer_;
  const Flight& flight_;
  int drawn_ticks_;
  int next_tick_;
};

struct Measured {
  /// With no wall times.
  std::vector<FrameResult> frames;
  /// Means over the frames.
  std::vector<PassTime> passes;
  /// Why some or all of the frames have no errors, and how many. Empty if the reference gave them all.
  std::string errors_missing;
  /// One for each frame.
  std::vector<Statistics> statistics;

  static void fields(auto& self, auto& visit) { visit(self.frames, self.passes, self.statistics, self.errors_missing); }
};

/// What was drawn of one measured tick.
struct Drawn {
  /// The tick before, where `flicker` is taken.
  Image8 previous;
  /// This tick before its `update`. Empty where `pop` is not taken.
  Image8 before;
  Image8 picture;
  Captured counts;
  /// Empty where the tick has none.
  Image8 reference;
};

/// `counts` is a Capture::counts.
void set_counts(const Captured& counts, FrameResult& result);
/// `renderer` has just drawn `drawn` for `view`. `previous` is the reference of the tick before, if `flicker` is taken.
void measure_errors(Renderer& renderer, const View& view, const Drawn& drawn, const ReferenceFrame& reference,
                    const std::optional<ReferenceFrame>& previous, FrameResult& result);

using PictureSink = std::function<void(int tick, const Drawn& drawn)>;

/// Why `tick` has no errors, if so.
std::optional<std::string> why_no_errors(const Reference& reference, const Flight& flight, int tick);
/// Whether `flicker` is taken at `tick`.
bool takes_flicker(const Reference& reference, const Flight& flight, int tick);

Measured measure_flight(Renderer& renderer, Reference& reference, const Flight& flight, const PictureSink& keep = {},
                        const Progress& progress = ignore_progress);

struct FrameTime {
  double frame_ms = 0;
  double cpu_ms = 0;
  double treeless_ms = 0;
  double update_ms = 0;
  StepTimes steps;
};

/// One repeat of the timing, for each measured tick. `treeless` is the same harness with no technique.
std::vector<FrameTime> time_flight(Renderer& renderer, Renderer& treeless, const Flight& flight,
                                   const Progress& progress = ignore_progress);

}  // namespace forestlod
