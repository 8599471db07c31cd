#pragma once

#include "app/viewer/window/camera_input.hpp"
#include "app/viewer/window/overlays.hpp"
#include "app/viewer/window/window.hpp"

namespace forestlod::viewer {

/// The pictures, in a grid, under a wipe or one at a time.
class PanesPanel {
 public:
  /// Sets the size of the session's pictures, unless that is fixed.
  void draw(Desk& desk, glm::vec2 size);

 private:
  struct Placed {
    size_t pane = 0;
    /// What may be drawn on. Under a wipe it is a part of `picture`.
    Area shown;
    Area picture;
    /// Where its captions go: 0 for the left, 1 for the right.
    float side = 0;
  };

  static std::vector<Placed> place(Desk& desk, const Area& whole);
  void draw_pane(Desk& desk, const Placed& placed);
  /// True while the mouse is on it.
  static bool drag_wipe(Desk& desk, const Area& picture);
  void magnify(const Desk& desk, const Area& picture);

  std::array<WindowImage, most_panes> images_;
  CameraInput camera_input_;
};

}  // namespace forestlod::viewer
