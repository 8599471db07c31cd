#pragma once

#include <functional>

#include "app/viewer/session/ball.hpp"
#include "app/viewer/session/pane_renderer.hpp"

namespace forestlod::viewer {

/// Turns requests into pictures. It lives on one thread, as the devices need.
class PaneSet {
 public:
  using Publish = std::function<void(const Output&)>;

  PaneSet(const Gpu& gpu, bool validate, const Cache& cache, Publish publish);

  /// Publishes each picture as it is ready. At rest it may throw Cancelled, and keeps what it has finished.
  void draw(const Request& request);

 private:
  struct Slot {
    int id = 0;
    std::shared_ptr<const Built> built;
    std::optional<PaneRenderer> renderer;
    /// It is not tried again until it rests somewhere else.
    std::optional<Framing> failed_at;
    bool skipped = false;
    PaneResult result;

    bool is_reference() const { return built && !built->technique; }
    bool wants_reference() const { return is_reference() && !skipped; }
  };

  /// A framing with its flight, which is slow to lay over a large forest.
  struct Laid {
    Framing framing;
    std::shared_ptr<const Flight> flight;

    View view() const { return flight->view(framing.tick_in(*flight)); }
  };

  struct Traced {
    Framing seen;
    Pose weather_of;
    /// The frame is this many times smaller than the pane.
    int divisor = 0;
    ReferenceFrame frame;
  };

  void take_scene_and_panes(const Request& request);
  Laid lay(const Framing& framing);
  void publish();

  /// Runs `draw` on the slot's renderer, if it has a technique. A failure becomes the pane's problem.
  void with_renderer(Slot& slot, const Laid& laid, bool moving, const std::function<void(PaneRenderer&)>& draw);
  void report(Slot& slot, const Request& request, std::string note, bool final);
  void record(Slot& slot, bool reduced) const;

  void draw_moving(const Request& request, const Laid& chosen);
  void draw_at_rest(const Request& request, const Laid& seen, const Laid& chosen);
  void refine_reference(const Request& request, const Laid& seen);
  void show_reference(const Request& request, const ReferenceFrame* frame, const std::string& note);
  void note_on_errors(const Request& request, const std::string& note);

  OpenGpu gpu_;
  Publish publish_;
  Output output_;
  /// Pointers, since a renderer cannot move.
  std::vector<std::unique_ptr<Slot>> slots_;
  std::optional<Laid> on_path_;
  std::optional<Reference> reference_;
  std::optional<Traced> traced_;
  std::optional<LiveBodies> live_;
  int frames_ = 0;
  int divisor_ = 3;
};

}  // namespace forestlod::viewer
