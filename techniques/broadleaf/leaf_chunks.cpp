#include "techniques/broadleaf/leaf_chunks.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "core/tree/import/mesh_tools.hpp"
#include "core/vk/cluster_geometry.hpp"

namespace forestlod::broadleaf {
namespace {

/// A corner that turns by more is a tip or a tooth, and stays sharp. A card's right angles do.
constexpr float greatest_smooth_turn_rad = 1.47F;
/// So does one that turns by more than this, and twice as much as those beside it.
constexpr float least_tip_turn_rad = 1.05F;

/// The edges where a leaf ends: those of one triangle, and those where its two faces meet.
class Outline {
 public:
  Outline() = default;
  explicit Outline(const Mesh& shape) {
    // For each edge, the directions in which its triangles leave it.
    std::map<std::pair<Point, Point>, std::vector<glm::vec3>> edges;
    for (size_t corner = 0; corner < shape.indices.size(); ++corner) {
      const auto at = [&](size_t step) { return corner_of(shape, corner / 3, (corner + step) % 3).position; };
      const glm::vec3 inward = glm::cross(area_normal(shape, corner / 3), at(1) - at(0));
      edges[std::minmax({point_of(at(0)), point_of(at(1))})].push_back(normalize_or(inward, glm::vec3(0)));
    }
    for (const auto& [ends, inward] : edges) {
      if (inward.size() > 2 || glm::dot(inward.front(), inward.back()) < 0.7F) continue;
      neighbours_[ends.first].push_back(std::bit_cast<glm::vec3>(ends.second));
      neighbours_[ends.second].push_back(std::bit_cast<glm::vec3>(ends.first));
    }
  }

  bool has_edge(glm::vec3 from, glm::vec3 to) const { return std::ranges::count(neighbours_of(from), to) > 0; }

  /// Zero unless the outline passes smoothly through `point`.
  glm::vec3 direction_at(glm::vec3 point) const {
    const std::span<const glm::vec3> beside = neighbours_of(point);
    const float turn_rad = turn_at(point);
    if (turn_rad > greatest_smooth_turn_rad) return glm::vec3(0);
    if (turn_rad > std::max({least_tip_turn_rad, 2 * turn_at(beside[0]), 2 * turn_at(beside[1])})) return glm::vec3(0);
    // Nearer the longer edge's, which would otherwise swell far.
    return glm::normalize(beside[1] - beside[0]);
  }

 private:
  using Point = std::array<float, 3>;

  float turn_at(glm::vec3 point) const {
    const std::span<const glm::vec3> beside = neighbours_of(point);
    if (beside.size() != 2) return pi;
    const auto heading = [](glm::vec3 step) { return normalize_or(step, glm::vec3(0)); };
    return std::acos(std::clamp(glm::dot(heading(point - beside[0]), heading(beside[1] - point)), -1.0F, 1.0F));
  }
  static Point point_of(glm::vec3 position) { return std::bit_cast<Point>(position); }
  std::span<const glm::vec3> neighbours_of(glm::vec3 point) const {
    const auto found = neighbours_.find(point_of(point));
    return found == neighbours_.end() ? std::span<const glm::vec3>() : found->second;
  }

  std::map<Point, std::vector<glm::vec3>> neighbours_;
};

}  // namespace

float LeafChunks::add(const Mesh& shape, const Material& material) {
  const Outline outline = material.cutout ? Outline() : Outline(shape);
  float bulge = 0;
  for (const Mesh& patch : vk::cut_into_patches(shape)) {
    chunks.push_back({static_cast<uint>(vertices.size()), static_cast<uint>(triangles.size()),
                      static_cast<uint>(patch.vertices.size() | patch.triangles() << 16), shape.material});
    for (const PackedVertex& vertex : pack_vertices(patch.vertices, 0)) {
      vertices.push_back({vertex.position, std::bit_cast<uint>(vertex.normal), vertex.uv,
                          std::bit_cast<uint>(vertex.colour),
                          glm::packSnorm4x8(glm::vec4(outline.direction_at(vertex.position), 0))});
    }
    for (size_t triangle = 0; triangle < patch.triangles(); ++triangle) {
      uint32_t& word = triangles.emplace_back(vk::pack_triangle(patch.indices, triangle));
      for (size_t edge = 0; edge < 3; ++edge) {
        const glm::vec3 from = corner_of(patch, triangle, edge).position;
        const glm::vec3 to = corner_of(patch, triangle, (edge + 1) % 3).position;
        if (!outline.has_edge(from, to)) continue;
        word |= 1U << (24 + edge);
        const auto departure = [&](glm::vec3 end) {
          return glm::length(glm::cross(outline.direction_at(end), to - from));
        };
        bulge = std::max(bulge, 0.15F * (departure(from) + departure(to)));
      }
    }
  }
  return bulge;
}

}  // namespace forestlod::broadleaf
