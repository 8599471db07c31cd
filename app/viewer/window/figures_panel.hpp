#pragma once

#include "app/viewer/window/desk.hpp"

namespace forestlod::viewer {

/// Tabs of plots, measures, memory and the techniques' own statistics.
void draw_figures(const Desk& desk);

}  // namespace forestlod::viewer
