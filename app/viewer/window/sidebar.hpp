#pragma once

#include "app/viewer/window/desk.hpp"

namespace forestlod::viewer {

/// The controls of the techniques, the weather, the trees and the frame.
class Sidebar {
 public:
  void draw(Desk& desk);

 private:
  void draw_technique(Desk& desk);

  /// Holds the selected pane's settings while a slider is dragged.
  std::unique_ptr<Technique> edited_;
  Variant edited_from_;
};

}  // namespace forestlod::viewer
