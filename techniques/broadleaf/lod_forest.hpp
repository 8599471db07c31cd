#pragma once

#include <vector>

#include "core/bake/atlas.hpp"
#include "techniques/broadleaf/leaf_chunks.hpp"

namespace forestlod::broadleaf {

struct ForestSettings {
  int fan_out = 20;
  int orientations = 4;
  /// The edge of every atlas cell: a power of two.
  int cell_texels = 16;
};

/// One prototype's leaves at every level.
struct LodForest {
  /// Level by level, the roots first.
  std::vector<Node> nodes;
  uint32_t root_count = 0;
  uint32_t merged_levels = 0;
  /// Ordered so that siblings are neighbours.
  std::vector<PackedLeaf> leaves;
  std::vector<BaseQuad> base_quads;
  LeafChunks chunks;
  Atlas atlas;
  /// Holds the tree and every quad.
  Sphere bounds;

  static void fields(auto& self, auto& visit) {
    visit(self.nodes, self.root_count, self.merged_levels, self.leaves, self.base_quads, self.chunks, self.atlas,
          self.bounds);
  }
};

/// `bounds` holds the prototype.
LodForest build_forest(const Prototype& prototype, const Sphere& bounds, const ForestSettings& settings);

}  // namespace forestlod::broadleaf
