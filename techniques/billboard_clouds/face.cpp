#include "techniques/billboard_clouds/face.hpp"

#include <numeric>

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

double area_of(std::span<const Face> faces) {
  return std::transform_reduce(faces.begin(), faces.end(), 0.0, std::plus{}, [](const Face& f) { return f.area_m2; });
}

void spread_normals(std::span<Face> faces, float tolerance_m) {
  glm::dmat3 sum(0);
  for (const Face& face : faces) sum += glm::dmat3(glm::outerProduct(face.normal, face.normal) * face.area_m2);
  const double area_m2 = sum[0][0] + sum[1][1] + sum[2][2];
  if (area_m2 == 0) return;
  const glm::mat3 moments(sum / area_m2);
  // Part of a whitening transform, which has the power 0.5: the whole of it thickens a willow from above.
  constexpr float strength = 0.36F;
  // This keeps the rounding in a flat sheet from being spread.
  constexpr float least_moment = 1e-3F;
  const glm::mat3 axes = principal_axes(moments);
  glm::mat3 whiten(0);
  for (int axis = 0; axis < 3; ++axis) {
    whiten += glm::outerProduct(axes[axis], axes[axis]) /
              std::pow(glm::dot(axes[axis], moments * axes[axis]) + least_moment, strength);
  }
  for (Face& face : faces) {
    const Face turned{face.corners, glm::normalize(whiten * face.normal), face.area_m2};
    if (distance_m(own_plane(turned), turned) < tolerance_m) face = turned;
  }
}

}  // namespace forestlod::billboard_clouds
