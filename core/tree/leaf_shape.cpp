#include "core/tree/leaf_shape.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>

namespace forestlod {

glm::mat3 principal_axes(const glm::mat3& symmetric) {
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(Eigen::Map<const Eigen::Matrix3f>(&symmetric[0].x).cast<double>());
  const auto axis = [&](int index) {
    const auto column = solver.eigenvectors().col(index);
    return glm::vec3(column.x(), column.y(), column.z());
  };
  return {axis(2), axis(1), glm::cross(axis(2), axis(1))};
}

Quad enclosing_quad(std::span<const glm::vec3> points, glm::vec3 normal) {
  glm::dvec3 sum(0);
  for (const glm::vec3 point : points) sum += point;
  const glm::vec3 mean(sum / static_cast<double>(points.size()));
  const glm::mat3 plane = basis_around(normal);

  // A rectangle repeats every quarter turn. Steps of 7.5 degrees waste a few percent at most.
  constexpr int turns = 12;
  Quad best;
  float least_area = std::numeric_limits<float>::infinity();
  for (int turn = 0; turn < turns; ++turn) {
    const float angle = pi / 2 * static_cast<float>(turn) / turns;
    const glm::vec3 across = plane[0] * std::cos(angle) + plane[1] * std::sin(angle);
    const glm::vec3 up = glm::cross(normal, across);
    Box box;
    for (const glm::vec3 point : points) box.add({glm::dot(point - mean, across), glm::dot(point - mean, up), 0});
    const glm::vec3 half = glm::max(box.size() / 2.0F, 1e-6F);
    if (half.x * half.y >= least_area) continue;
    least_area = half.x * half.y;
    best = {mean + across * box.centre().x + up * box.centre().y, across * half.x, up * half.y};
  }
  return best;
}

LeafShape shape_of(const Mesh& base_leaf) {
  std::vector<glm::vec3> points;
  glm::vec3 mean(0);
  for (const Vertex& vertex : base_leaf.vertices) mean += points.emplace_back(vertex.position);
  mean /= static_cast<float>(points.size());
  glm::mat3 spread(0);
  for (const glm::vec3 point : points) spread += glm::outerProduct(point - mean, point - mean);
  const glm::mat3 axes = principal_axes(spread);

  float area = 0;
  glm::vec3 projected_area(0);
  glm::vec3 signed_area(0);
  for (size_t first = 0; first < base_leaf.indices.size(); first += 3) {
    const auto corner = [&](size_t index) { return points[base_leaf.indices[first + index]]; };
    const glm::vec3 on_axes = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0F * axes;
    area += glm::length(on_axes);
    projected_area += glm::abs(on_axes);
    signed_area += on_axes;
  }
  int best = 2;
  for (const int axis : {1, 0}) best = projected_area[axis] > projected_area[best] ? axis : best;
  const glm::vec3 normal = signed_area[best] < 0 ? -axes[best] : axes[best];
  return {enclosing_quad(points, normal), area, area > 0 ? std::sqrt(area / projected_area[best]) : 1};
}

std::vector<LeafShape> leaf_shapes(const Prototype& prototype) {
  std::vector<LeafShape> shapes(prototype.base_leaves.size());
  std::ranges::transform(prototype.base_leaves, shapes.begin(), shape_of);
  return shapes;
}

Quad place_quad(const Leaf& leaf, const LeafShape& shape) {
  const Quad& quad = shape.quad;
  return {leaf.place(quad.centre), leaf.rotation * quad.tangent * leaf.scale,
          leaf.rotation * quad.binormal * leaf.scale};
}

Leaf lay_flat(const Leaf& leaf, const LeafShape& shape, glm::vec3 normal) {
  const glm::vec3 from = leaf.rotation * shape.quad.normal();
  const glm::vec3 to = glm::dot(from, normal) < 0 ? -normal : normal;
  Leaf flat = leaf;
  flat.rotation = glm::normalize(glm::quat(1 + glm::dot(from, to), glm::cross(from, to))) * leaf.rotation;
  flat.scale *= shape.flat_scale;
  flat.position += leaf.place(shape.quad.centre) - flat.place(shape.quad.centre);
  return flat;
}

}  // namespace forestlod
