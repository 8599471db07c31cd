#pragma once

#include "core/bake/coverage.hpp"
#include "core/lod/wood_levels.hpp"
#include "techniques/broadleaf/gpu_data.hpp"

namespace forestlod::broadleaf {

/// What a level's opacity is multiplied by at each elevation of the viewer.
using ViewGains = std::array<float, gain_elevations>;

struct LevelGains {
  ViewGains in_leaf{1, 1, 1, 1, 1};
  /// At `sparse_drop`.
  ViewGains sparse = in_leaf;
};

/// Makes levels of quads cover what a prototype's leaves do, from 24 directions.
class Calibration {
 public:
  /// `prototype` must outlive it, and `box` holds that.
  Calibration(const Prototype& prototype, const Box& box);

  /// Corrects each cell's opacity for all directions at once.
  void correct(std::span<const Screen> screens, std::span<Image<BakedTexel>> cells) const;
  /// What is left to correct as the level is drawn. Cells have 4 texels a side or more.
  ViewGains view_gains(std::span<const Screen> screens, std::span<const Image<BakedTexel>> cells) const;

 private:
  CoverageGauge gauge_;
  WoodLevel wood_;
};

}  // namespace forestlod::broadleaf
