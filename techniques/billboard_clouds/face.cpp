#include "techniques/billboard_clouds/face.hpp"

namespace forestlod::billboard_clouds {

Face face_of(glm::vec3 a, glm::vec3 b, glm::vec3 c) {
  // In floats, a sliver's normal would be mostly rounding.
  const glm::dvec3 ab = glm::dvec3(b) - glm::dvec3(a);
  const glm::dvec3 ac = glm::dvec3(c) - glm::dvec3(a);
  const glm::dvec3 across = glm::cross(ab, ac);
  const double twice_area = glm::length(across);
  const glm::dvec3 longer = glm::length(ab) > glm::length(ac) ? ab : ac;
  if (twice_area > 1e-9 * glm::dot(longer, longer)) {
    return {{a, b, c, c}, across / twice_area, static_cast<float>(twice_area / 2)};
  }
  return {{a, b, c, c}, basis_around(normalize_or(longer, {0, 1, 0}))[0], 0};
}

Face face_of(const Leaf& leaf, const LeafShape& shape) {
  const Quad quad = place_quad(leaf, shape);
  return {{quad.point({-1, -1}), quad.point({1, -1}), quad.point({1, 1}), quad.point({-1, 1})},
          leaf.rotation * shape.quad.normal(),
          shape.area * leaf.scale * leaf.scale};
}

}  // namespace forestlod::billboard_clouds
