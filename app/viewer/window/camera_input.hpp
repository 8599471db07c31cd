#pragma once

#include "app/viewer/window/desk.hpp"

namespace forestlod::viewer {

/// Turns the mouse over the panes, and the keys, into the camera's motion.
class CameraInput {
 public:
  /// `dragged` says whether a button that went down on the panes is still held.
  void steer(Desk& desk, bool hovered, bool dragged, float picture_height);

 private:
  float speed_m_s_ = 6;
  /// The S of Ctrl+S must not move the camera, even if Ctrl is let go first.
  bool in_chord_ = false;
};

}  // namespace forestlod::viewer
