#pragma once

#include <vector>

#include "core/bake/atlas.hpp"
#include "core/base/params.hpp"
#include "core/scene/scene.hpp"

namespace forestlod::billboard_clouds {

enum class Wood { mixed, planes };

/// All that the bake reads.
struct CloudSettings {
  float finest_tolerance = 0;
  float texels_per_tolerance = 4;
  float max_tilt_deg = 35;
  float leaf_penalty = 0;
  bool lay_flat = true;
  bool calibrate = true;
  Wood wood = Wood::mixed;

  Params params();
  static void fields(auto& self, auto& visit) {
    visit(self.finest_tolerance, self.texels_per_tolerance, self.max_tilt_deg, self.leaf_penalty, self.lay_flat,
          self.calibrate, self.wood);
  }
};

/// A whole tree at one tolerance.
struct Cloud {
  float tolerance_m = 0;
  /// Four vertices for each of the atlas's cells, in its order. Their `uv` runs from 0 to 1 over the cell.
  Mesh quads;
  Atlas atlas;
  /// The wood that is on no billboard, simplified.
  std::vector<Mesh> limbs;

  static void fields(auto& self, auto& visit) { visit(self.tolerance_m, self.quads, self.atlas, self.limbs); }
};

/// At least one cloud, finest first. Deterministic.
std::vector<Cloud> bake_clouds(const Stand& stand, const CloudSettings& settings);

}  // namespace forestlod::billboard_clouds
