#pragma once

#include "app/viewer/session/steering.hpp"
#include "core/base/params.hpp"

namespace forestlod::viewer {

enum class Arrangement { grid, wipe, flip };
inline constexpr std::array<std::string_view, 3> arrangement_names{"grid", "wipe", "flip"};

/// The layout that the next start returns to.
struct Preferences {
  /// Before the display's scale.
  int window_width = 1440;
  int window_height = 860;
  bool maximised = false;
  Arrangement arrangement = Arrangement::grid;
  int panes = 2;
  float wipe = 0.5F;
  Steering steering = Steering::orbit;
  bool sidebar = true;
  float sidebar_em = 23;
  bool figures = true;
  float figures_em = 13;

  Params params();
  /// Throws InputError for a damaged file.
  void load();
  void save();
};

}  // namespace forestlod::viewer
