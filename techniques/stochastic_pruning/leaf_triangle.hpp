#pragma once

#include <vector>

#include "core/base/glsl.hpp"
#include "core/tree/prototype.hpp"

namespace forestlod::glsl {
using std::log2;
#include "shaders/stochastic_pruning/rule.glsl"
static_assert(sizeof(PruningRule) == 80 + 32 * knot_count);
}  // namespace forestlod::glsl

namespace forestlod::stochastic_pruning {

/// A leaf as it is drawn once it is a few pixels wide: one opaque triangle of its area and colour, in tree space.
struct LeafTriangle {
  glm::vec3 centre{0};
  /// See `corner_offset`.
  glm::vec3 along{0};
  glm::vec3 across{0};
  glm::vec3 normal{0, 1, 0};
  glm::vec3 albedo{0};
  /// The root of its area, or more if it is long or sparse. Pruning starts when the cut passes this.
  float size_m = 0;
  /// Into the foliage's leaves.
  uint32_t leaf = 0;

  /// From 0 to 1. It is drawn while the drawn fraction is above this.
  float rank = 0;
  /// The mean colour of the leaves that it comes to stand for.
  glm::vec3 mean_albedo{0};
  /// To the centre of a group of leaves twice as large, which holds those.
  glm::vec3 to_neighbours{0};
  /// When it takes the place of the leaf's mesh. See `swap_step_at`.
  uint32_t swap_step = 0;

  float area_m2() const { return glsl::unit_triangle_area * glm::length(along) * glm::length(across); }
  /// The cut at which it has shrunk away.
  float gone_m() const { return size_m * std::sqrt((1 + glsl::shrink_band) / rank); }
};

/// The prototype's materials and leaves alone. A leaf of many triangles and many pieces, such as a frond, becomes a
/// leaf for each piece, with the stalk and the order of the whole.
Prototype foliage_of(const Prototype& prototype);

/// One for each leaf, in order, with the fields before `rank` set. Each lies in the plane of one of its leaf's faces,
/// picked by area, so a crown of curled or crossed leaves shows the same area from every side as before.
std::vector<LeafTriangle> leaf_triangles(const Prototype& prototype);

/// Sets `rank`, `mean_albedo` and `to_neighbours`, and reorders. The leaves under any rank are spread through the crown
/// as all its leaves are, and number about that share of them. Deterministic.
void rank_leaves(std::span<LeafTriangle> triangles);

}  // namespace forestlod::stochastic_pruning
