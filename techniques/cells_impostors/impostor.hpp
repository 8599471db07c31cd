#pragma once

#include "core/bake/atlas.hpp"
#include "core/scene/scene.hpp"

namespace forestlod::cells_impostors {

struct ImpostorLayout {
  /// Along each edge of the grid.
  int views = 8;
  /// A view's longer side; a power of two.
  int size_px = 128;
};

/// A tree seen from a hemi-octahedral grid of directions (Brucks 2018), whose rim is the horizon.
struct Impostor {
  /// Cell i is view i, row by row. Depth is over the sphere's radius, and starts at half the others' resolution.
  Atlas atlas;
  /// The block of impostor.vert: the tree's sphere, then each view's centre, tangent, binormal and cell.
  std::vector<glm::vec4> block;

  static void fields(auto& self, auto& visit) { visit(self.atlas, self.block); }
};

Impostor bake_impostor(const Stand& stand, const ImpostorLayout& layout);

}  // namespace forestlod::cells_impostors
