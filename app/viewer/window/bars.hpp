#pragma once

#include "app/viewer/window/desk.hpp"

// The rows of controls round the panes.

namespace forestlod::viewer {

/// Layout, view, camera and tools.
void draw_toolbar(Desk& desk);
/// The path, and where on it the camera is.
void draw_timeline(Desk& desk);
/// The job that is running, and the device.
void draw_status(Desk& desk);
/// In a window whose bottom middle is at `foot`.
void draw_messages(Desk& desk, glm::vec2 foot, float width);

}  // namespace forestlod::viewer
