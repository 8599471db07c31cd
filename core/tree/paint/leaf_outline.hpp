#pragma once

#include <vector>

#include "core/base/math.hpp"
#include "core/tree/species/looks.hpp"

// Leaf space, which the painter and the mesher share: x runs across from -0.5 to 0.5, and y from 0 where the leaf
// meets its twig to 1 at the tip. Sizes here are in leaf lengths.

namespace forestlod {

inline glm::vec2 uv_of(glm::vec2 point) { return {point.x + 0.5F, 1 - point.y}; }
inline glm::vec2 point_of(glm::vec2 uv) { return {uv.x - 0.5F, 1 - uv.y}; }

inline bool has_needles(LeafStyle style) { return style == LeafStyle::needles || style == LeafStyle::spray; }

struct Vein {
  /// Where it leaves the midrib.
  float foot = 0;
  glm::vec2 end{0};
};

struct LeafOutline {
  /// Anticlockwise from the blade's base; a stalk fills the space below that.
  std::vector<glm::vec2> points;
  /// A point on the midrib that sees the whole outline.
  glm::vec2 hub{0};
  /// Of the right half.
  std::vector<Vein> veins;
  /// The share of each edge that `rounded` cuts from a corner.
  float roundness = 0.22F;
};

/// Of the blade or of one leaflet, for the styles that have no needles.
LeafOutline leaf_outline(LeafStyle style);

/// Cuts every corner (Chaikin 1974), for where triangles cost nothing.
LeafOutline rounded(LeafOutline outline);

}  // namespace forestlod
