#pragma once

#include <vector>

#include "core/base/math.hpp"
#include "core/tree/species/looks.hpp"

// Leaf space, which the painter and the mesher share: x runs across from -0.5 to 0.5, and y from 0 where the leaf
// meets its twig to 1 at the tip. Sizes here are in leaf lengths.

namespace forestlod {

inline constexpr float stalk_width = 0.025F;
inline constexpr int needles_in_bunch = 18;
inline constexpr float needle_length = 0.52F;
inline constexpr float needle_width = 0.04F;

inline glm::vec2 uv_of(glm::vec2 point) { return {point.x + 0.5F, 1 - point.y}; }
inline glm::vec2 point_of(glm::vec2 uv) { return {uv.x - 0.5F, 1 - uv.y}; }

struct LeafOutline {
  /// Anticlockwise from the blade's base; a stalk fills the space below that.
  std::vector<glm::vec2> points;
  /// A point on the midrib that sees the whole outline.
  glm::vec2 hub{0};
  /// Where the side veins of the right half end.
  std::vector<glm::vec2> vein_ends;
};

/// For the styles that have a blade.
LeafOutline leaf_outline(LeafStyle style);

}  // namespace forestlod
