#include "core/tree/uncurl/specimen.hpp"

#include <algorithm>
#include <numeric>

#include "core/tree/import/pieces.hpp"
#include "core/tree/leaf_corners.hpp"
#include "core/tree/leaf_shape.hpp"

namespace forestlod::uncurl {
namespace {

constexpr size_t most_spread_corners = 56;

/// The directions in which u and v grow, times a common factor; zero where the texture coordinates have no area.
glm::dmat2x3 texture_axes(const Specimen& leaf) {
  glm::dvec2 mean(0);
  for (size_t corner = 0; corner < leaf.corners.size(); ++corner) mean += leaf.corner(corner).uv;
  mean /= static_cast<double>(leaf.corners.size());
  glm::dmat2 spread(0);
  glm::dmat2x3 joint(0);
  for (size_t corner = 0; corner < leaf.corners.size(); ++corner) {
    const glm::dvec2 uv = glm::dvec2(leaf.corner(corner).uv) - mean;
    spread += glm::outerProduct(uv, uv);
    joint += glm::outerProduct(leaf.point(corner), uv);
  }
  return glm::determinant(spread) > 1e-12 ? joint * glm::inverse(spread) : glm::dmat2x3(0);
}

}  // namespace

Specimen::Specimen(const Mesh& source) : mesh(&source) {
  if (source.indices.empty()) return;
  std::vector<uint32_t> triangles(source.triangles());
  std::iota(triangles.begin(), triangles.end(), 0U);
  corners = corners_in_uv_order(source, triangles, Winding::ignored);
  length = leaf_length(source.vertices);
  std::vector<uint64_t> keys;
  for (size_t number = 0; number < corners.size(); ++number) {
    keys.insert(keys.end(), {uv_key(corner(number).uv), std::bit_cast<uint32_t>(corner(number).colour)});
    centre += glm::dvec3(corner(number).position) / static_cast<double>(corners.size());
  }
  kind = digest_of(source.material, keys);
  float sum = std::numeric_limits<float>::min();
  for (size_t edge = 0; edge < edges.size(); ++edge) {
    const size_t from = edge * corners.size() / edges.size();
    edges[edge] = glm::distance(corner(from).position, corner(from % 3 == 2 ? from - 2 : from + 1).position);
    sum += edges[edge];
  }
  for (float& edge : edges) edge /= sum;
}

Points Specimen::points(std::span<const uint32_t> numbers) const {
  Points chosen(numbers.size());
  std::ranges::transform(numbers, chosen.begin(), [&](uint32_t number) { return point(number); });
  return chosen;
}

std::vector<uint32_t> Specimen::spread_corners() const {
  std::vector<uint32_t> chosen;
  std::vector<float> gaps(corners.size(), std::numeric_limits<float>::max());
  for (size_t next = 0; chosen.size() < most_spread_corners && gaps[next] > 0;) {
    const glm::vec3 position = corner(chosen.emplace_back(next)).position;
    for (size_t number = 0; number < gaps.size(); ++number)
      gaps[number] = std::min(gaps[number], glm::distance(corner(number).position, position));
    next = static_cast<size_t>(std::ranges::max_element(gaps) - gaps.begin());
  }
  return chosen;
}

std::vector<Pose> Specimen::likely_poses() const {
  glm::dmat3 spread(0);
  for (size_t number = 0; number < corners.size(); ++number) spread += glm::outerProduct(point(number), point(number));
  const glm::dmat3 principal = principal_axes(spread);
  const glm::dmat2x3 texture = texture_axes(*this);
  std::vector<Pose> poses;
  const auto add_both_ways = [&](glm::dvec3 along, glm::dvec3 beside) {
    const glm::dvec3 face = glm::cross(beside, along);
    if (glm::length(face) < 1e-9) return;
    for (const double way : {1.0, -1.0}) {
      const glm::dvec3 y = way * glm::normalize(along);
      const glm::dvec3 z = glm::normalize(face);
      const auto is_known = [&](const Pose& pose) {
        return (pose.axes * y).y > 0.97 && std::abs((pose.axes * z).z) > 0.9;
      };
      if (std::ranges::any_of(poses, is_known)) continue;
      double foot = 0;
      for (size_t number = 0; number < corners.size(); ++number) foot = std::min(foot, glm::dot(point(number), y));
      // A hinge among the vertices can be drawn either way, and one outside them not at all.
      poses.push_back({.axes = glm::transpose(glm::dmat3(glm::cross(y, z), y, z)), .offset = {0, -0.7 * foot, 0}});
    }
  };
  add_both_ways(-texture[1], texture[0]);
  add_both_ways(principal[0], principal[1]);
  add_both_ways(texture[0], texture[1]);
  add_both_ways(principal[1], principal[0]);
  add_both_ways(principal[0] + principal[1], principal[0]);
  add_both_ways(principal[0] - principal[1], principal[0]);
  return poses;
}

float Specimen::unlikeness(const Specimen& other) const {
  float sum = 0;
  for (size_t edge = 0; edge < edges.size(); ++edge) sum += std::abs(edges[edge] - other.edges[edge]);
  return sum;
}

}  // namespace forestlod::uncurl
