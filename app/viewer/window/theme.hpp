#pragma once

namespace forestlod::viewer {

/// Sets Dear ImGui's and ImPlot's colours and sizes for a display of this scale.
void apply_theme(float scale);

}  // namespace forestlod::viewer
