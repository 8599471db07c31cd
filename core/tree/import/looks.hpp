#pragma once

#include <span>

#include "core/tree/import/model.hpp"

namespace forestlod {

enum class LeafSign { holes, flat, small_and_green, none };

/// Of some triangles. All but the box and the area are means over that area.
struct PieceLooks {
  Box box;
  float area = 0;
  /// Of the normal times itself.
  glm::mat3 normal_moments{0};
  glm::vec3 colour{0};
  float hole_share = 0;
  /// Holes, and colours that bark seldom has: green, and autumn's bright yellows and reds.
  float foliage_share = 0;

  float size() const { return glm::length(box.size()); }
  bool is_cut_out() const { return hole_share > 0.05F; }
  LeafSign leaf_sign(float tree_size) const;
  bool is_leaf_like(float tree_size) const { return leaf_sign(tree_size) != LeafSign::none; }
};

PieceLooks look_at(const Mesh& mesh, std::span<const uint32_t> triangles, const SourceMaterial& material);

}  // namespace forestlod
