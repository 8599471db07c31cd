#pragma once

#include <array>

#include "core/tree/leaf_shape.hpp"

namespace forestlod::billboard_clouds {

/// The points p with dot(normal, p) = offset_m.
struct Plane {
  glm::vec3 normal{0, 0, 1};
  float offset_m = 0;

  glm::vec3 project(glm::vec3 point) const { return point - normal * (glm::dot(normal, point) - offset_m); }
};

/// A flat polygon that goes on one plane whole. A triangle repeats its last corner.
struct Face {
  std::array<glm::vec3, 4> corners{};
  /// Of unit length, even where the face has no area.
  glm::vec3 normal{0, 0, 1};
  float area_m2 = 0;

  glm::vec4 heights_along(glm::vec3 direction) const {
    return {glm::dot(corners[0], direction), glm::dot(corners[1], direction), glm::dot(corners[2], direction),
            glm::dot(corners[3], direction)};
  }
  glm::vec3 middle() const { return (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0F; }
};

Face face_of(glm::vec3 a, glm::vec3 b, glm::vec3 c);
/// The rectangle that stands for a leaf.
Face face_of(const Leaf& leaf, const LeafShape& shape);

double area_of(std::span<const Face> faces);

/// Spreads the faces' normals away from the way that most of them face, so that every direction gets some planes.
/// Their corners stay, and so does the normal of a face that would not stay within `tolerance_m` of a plane turned so.
void spread_normals(std::span<Face> faces, float tolerance_m);

inline float least(glm::vec4 v) { return std::min(std::min(v.x, v.y), std::min(v.z, v.w)); }
inline float greatest(glm::vec4 v) { return std::max(std::max(v.x, v.y), std::max(v.z, v.w)); }

/// Of the corner that is farthest.
inline float distance_m(const Plane& plane, const Face& face) {
  return greatest(glm::abs(face.heights_along(plane.normal) - plane.offset_m));
}
inline float cosine_between(const Plane& plane, const Face& face) {
  return std::abs(glm::dot(plane.normal, face.normal));
}
inline Plane own_plane(const Face& face) { return {face.normal, glm::dot(face.normal, face.middle())}; }

}  // namespace forestlod::billboard_clouds
