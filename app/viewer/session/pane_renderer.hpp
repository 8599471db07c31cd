#pragma once

#include "app/viewer/session/request.hpp"
#include "core/experiment/devices.hpp"
#include "core/experiment/fly.hpp"

namespace forestlod::viewer {

/// One pane's technique in its harness, and the last frame that it drew.
class PaneRenderer {
 public:
  /// Uploads for flights with this one's features and size.
  PaneRenderer(OpenGpu& gpu, std::shared_ptr<const Built> built, const Flight& flight);

  /// Buffers only grow, so after a change of size a new renderer is needed for its memory to be a run's.
  bool fits(const Flight& flight) const { return flight.features() == features_ && flight.size_px == size_px_; }
  bool can_draw(const Flight& flight) const { return flight.features() == features_; }

  /// The next frame of a motion.
  void follow(View view, bool takes_picture, bool takes_counts);
  /// The frame that an experiment measures at `framing`'s pose.
  void settle(const Framing& framing, const Flight& flight);
  /// What the settled frame chose, from `view`.
  void look_at_frozen(View view, bool takes_picture, bool takes_counts);
  bool is_settled_at(const Framing& framing) const { return settled_ == framing; }

  bool shows_frozen() const { return shows_frozen_; }

  bool is_timed() const { return figures_.frame_ms.has_value(); }
  /// For a frame that had to share the processor.
  void forget_time();

  /// These two are of the settled frame. Its time is the least of several draws, since the window's own frames come
  /// first on the processor.
  void take_time();
  void measure(const ReferenceFrame& reference);
  bool is_measured() const { return !drawn_.reference.pixels.empty(); }

  /// Fills in the last frame's picture and figures.
  void report(Show show, PaneResult& result);

 private:
  /// The frame's time runs from `watch`'s start.
  void capture(const View& view, const Stopwatch& watch, bool takes_picture, bool takes_counts);

  std::shared_ptr<const Built> built_;
  Features features_;
  glm::ivec2 size_px_;
  std::unique_ptr<Renderer> renderer_;
  std::optional<View> updated_;
  double update_ms_ = 0;
  View drawn_view_;
  std::optional<Framing> settled_;
  bool shows_frozen_ = false;
  Drawn drawn_;
  FrameResult figures_;
  Statistics statistics_;
  std::vector<PassTime> passes_;
};

}  // namespace forestlod::viewer
