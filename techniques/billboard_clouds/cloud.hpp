#pragma once

#include <vector>

#include "core/bake/atlas.hpp"
#include "core/render/statistic.hpp"
#include "core/scene/scene.hpp"
#include "techniques/billboard_clouds/settings.hpp"

namespace forestlod::billboard_clouds {

/// A whole tree at one tolerance.
struct Cloud {
  float tolerance_m = 0;
  /// How far a vertex of the source lies from its plane at most.
  float error_m = 0;
  float texel_m = 0;
  size_t planes = 0;
  /// Four vertices for each of the atlas's cells, in its order. Their `uv` runs from 0 to 1 over the cell.
  Mesh quads;
  Atlas atlas;
  /// The wood that is on no billboard, simplified.
  std::vector<Mesh> limbs;

  size_t triangles() const { return quads.triangles() + count_triangles(limbs); }
  /// What bake.json and the statistics say of it.
  Statistics figures() const;

  static void fields(auto& self, auto& visit) {
    visit(self.tolerance_m, self.error_m, self.texel_m, self.planes, self.quads, self.atlas, self.limbs);
  }
};

/// At least one cloud, finest first, each with fewer triangles than the one before. Deterministic.
/// Throws InputError, with the reason, if `plane_budget` cannot be met.
std::vector<Cloud> bake_clouds(const Stand& stand, const CloudSettings& settings);

}  // namespace forestlod::billboard_clouds
