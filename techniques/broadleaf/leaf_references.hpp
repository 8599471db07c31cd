#pragma once

#include "core/tree/leaf_shape.hpp"
#include "techniques/broadleaf/leaf_chunks.hpp"

namespace forestlod::broadleaf {

/// A prototype's leaves as 16-byte references to a few flat shapes.
struct LeafReferences {
  Grid grid;
  float least_scale = 1;
  float scale_octaves = 0;
  std::vector<PackedLeaf> leaves;
  std::vector<LeafStyle> styles;
  std::vector<BaseLeaf> bases;
  LeafChunks chunks;
  /// Which of the prototype's leaves each is. It stays on the host.
  std::vector<uint32_t> sources;

  PlacedLeaf unpack(size_t leaf) const {
    return unpack_leaf(leaves[leaf], style(leaf), grid.corner, grid.step, least_scale, scale_octaves);
  }
  const LeafStyle& style(size_t leaf) const { return styles[style_of(leaves[leaf])]; }
  Quad quad_of(size_t leaf) const;
  /// Holds the leaf and its quad.
  Sphere sphere_of(size_t leaf) const;
  size_t bytes() const;

  static void fields(auto& self, auto& visit) {
    visit(self.grid, self.least_scale, self.scale_octaves, self.leaves, self.styles, self.bases, self.chunks,
          self.sources);
  }
};

/// `order` lists the prototype's leaves. `base_meshes` gets, for each of `bases`, its shape as it is curled.
LeafReferences make_references(const Prototype& prototype, std::span<const uint32_t> order,
                               std::vector<Mesh>& base_meshes);

inline glm::vec3 on_tree(const PlacedLeaf& leaf, glm::vec3 point) {
  return leaf.position + glm::quat(leaf.rotation.w, glm::vec3(leaf.rotation)) * point * leaf.scale;
}

}  // namespace forestlod::broadleaf
