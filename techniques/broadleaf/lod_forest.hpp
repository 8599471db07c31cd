#pragma once

#include "core/bake/atlas.hpp"
#include "techniques/broadleaf/calibration.hpp"
#include "techniques/broadleaf/leaf_references.hpp"

namespace forestlod::broadleaf {

enum class Merge { calibrated, literal };
inline constexpr std::array<std::string_view, 2> merge_names{"calibrated", "literal"};

struct ForestSettings {
  Merge merge = Merge::calibrated;
  int fan_out = 20;
  int orientations = 4;
  /// The edge of every atlas cell: a power of two.
  int cell_texels = 16;
  bool depth_offset = false;

  static void fields(auto& self, auto& visit) {
    visit(self.merge, self.fan_out, self.orientations, self.cell_texels, self.depth_offset);
  }
};

/// One prototype's leaves at every level.
struct LodForest {
  /// Level by level, the roots first.
  std::vector<PackedNode> nodes;
  uint32_t root_count = 0;
  /// The leaves' own quads are at height 0.
  uint32_t root_height = 0;
  /// Ordered so that siblings are neighbours.
  LeafReferences references;
  Atlas atlas;
  /// By height.
  std::vector<LevelGains> gains;
  /// Holds the tree and every quad.
  Sphere bounds;

  Node node(size_t index) const { return unpack_node(nodes[index], references.grid.corner, references.grid.step); }

  static void fields(auto& self, auto& visit) {
    visit(self.nodes, self.root_count, self.root_height, self.references, self.atlas, self.gains, self.bounds);
  }
};

inline Quad quad_of(const Node& node) { return {node.centre, node.tangent, node.binormal}; }

LodForest build_forest(const Prototype& prototype, const TreeBounds& bounds, const ForestSettings& settings);

}  // namespace forestlod::broadleaf
