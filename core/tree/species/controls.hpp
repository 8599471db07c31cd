#pragma once

#include "core/tree/species/recipe.hpp"

namespace forestlod {

/// Sliders that vary any species without knowledge of its recipe. The defaults change nothing.
struct Controls {
  /// In metres. 0, which no file can give, keeps the crown's own size.
  float height = 0;
  float spread = 1;
  float density = 1;
  float leaf_size = 1;
  float droop = 0;
  float gnarl = 1;
  float lean = 0;
};

Params control_params(Controls& controls);

/// The settings that a tree really grows from.
struct GrowthPlan {
  Crown crown;
  Recipe recipe;
};

GrowthPlan apply_controls(const Controls& controls, GrowthPlan plan);

}  // namespace forestlod
