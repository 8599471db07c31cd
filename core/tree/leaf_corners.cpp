#include "core/tree/leaf_corners.hpp"

#include <algorithm>
#include <array>

#include "core/tree/import/pieces.hpp"

namespace forestlod {

std::vector<uint32_t> corners_in_uv_order(const Mesh& mesh, std::span<const uint32_t> triangles, Winding winding) {
  struct Entry {
    std::array<uint64_t, 3> uvs;
    uint32_t triangle;
    std::array<uint32_t, 3> vertices;
    auto operator<=>(const Entry&) const = default;
  };
  const auto key_of = [&](uint32_t vertex) { return uv_key(mesh.vertices[vertex].uv); };
  std::vector<Entry> entries;
  entries.reserve(triangles.size());
  for (const uint32_t triangle : triangles) {
    std::array<uint32_t, 3> at{};
    std::copy_n(&mesh.indices[size_t{3} * triangle], 3, at.begin());
    std::ranges::rotate(at, std::ranges::min_element(at, {}, key_of));
    if (winding == Winding::ignored && key_of(at[2]) < key_of(at[1])) std::swap(at[1], at[2]);
    entries.push_back({{key_of(at[0]), key_of(at[1]), key_of(at[2])}, triangle, at});
  }
  std::ranges::sort(entries);
  std::vector<uint32_t> corners;
  corners.reserve(3 * entries.size());
  for (const Entry& entry : entries) corners.insert(corners.end(), entry.vertices.begin(), entry.vertices.end());
  return corners;
}

float leaf_length(std::span<const Vertex> vertices) {
  const auto farthest_from = [&](glm::vec3 point) {
    const auto squared_distance = [&](const Vertex& to) { return glm::dot(to.position - point, to.position - point); };
    return std::ranges::max_element(vertices, {}, squared_distance)->position;
  };
  const glm::vec3 tip = farthest_from(farthest_from(vertices.front().position));
  return glm::distance(tip, farthest_from(tip));
}

}  // namespace forestlod
