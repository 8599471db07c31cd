#pragma once

#include <span>
#include <vector>

#include "core/tree/prototype.hpp"

namespace forestlod {

/// A rectangle: its centre, and the two vectors from there to the middles of its edges.
struct Quad {
  glm::vec3 centre{0};
  glm::vec3 tangent{1, 0, 0};
  glm::vec3 binormal{0, 1, 0};

  /// Points out of the front.
  glm::vec3 normal() const { return glm::cross(glm::normalize(tangent), glm::normalize(binormal)); }
  /// `at` runs from -1 to 1 on each axis.
  glm::vec3 point(glm::vec2 at) const { return centre + tangent * at.x + binormal * at.y; }
};

/// Columns are the eigenvectors of a symmetric matrix, the largest eigenvalue's first. Right-handed.
glm::mat3 principal_axes(const glm::mat3& symmetric);

/// Close to the least-area rectangle about `points`, seen along the unit `normal`, at their mean depth. Never flat.
Quad enclosing_quad(std::span<const glm::vec3> points, glm::vec3 normal);

/// A base leaf reduced to a rectangle, in its own space.
struct LeafShape {
  /// The cross-section of its principal box on which its triangles project largest.
  Quad quad;
  float area = 0;
  /// The scale at which its projection on `quad` has all its area: 1 if it is flat, more for a spray of needles.
  float flat_scale = 1;
};

LeafShape shape_of(const Mesh& base_leaf);
std::vector<LeafShape> leaf_shapes(const Prototype& prototype);

/// The shape's quad in tree space.
Quad place_quad(const Leaf& leaf, const LeafShape& shape);

/// `leaf` turned about its centre to lie across the unit `normal`, and scaled to show its whole area from there.
/// Plain projection would lose about half the area of a crown.
Leaf lay_flat(const Leaf& leaf, const LeafShape& shape, glm::vec3 normal);

}  // namespace forestlod
