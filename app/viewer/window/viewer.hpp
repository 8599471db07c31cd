#pragma once

#include "app/viewer/window/actions.hpp"
#include "app/viewer/window/atlas_window.hpp"
#include "app/viewer/window/panes_panel.hpp"
#include "app/viewer/window/sidebar.hpp"

namespace forestlod::viewer {

/// Lays the panels out in the window, frame by frame.
class Viewer {
 public:
  Viewer(Window& window, Desk& desk) : window_(window), desk_(desk) {}

  /// Until the window is closed.
  void run();

 private:
  void draw();
  void draw_centre(glm::vec2 size);
  void take_dropped_files();
  /// Tells the session whether things are moving, and at what time.
  void pass_on_motion();
  double patience_s() const;

  Window& window_;
  Desk& desk_;
  Actions actions_{desk_, window_};
  Sidebar sidebar_;
  PanesPanel panes_;
  AtlasWindow atlases_;
  Pose last_pose_;
};

}  // namespace forestlod::viewer
