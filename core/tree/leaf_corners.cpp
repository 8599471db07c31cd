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
    std::array<uint64_t, 3> uvs{key_of(at[0]), key_of(at[1]), key_of(at[2])};
    const auto first = static_cast<size_t>(std::ranges::min_element(uvs) - uvs.begin());
    size_t second = (first + 1) % 3;
    size_t third = (first + 2) % 3;
    if (winding == Winding::ignored && uvs[third] < uvs[second]) std::swap(second, third);
    entries.push_back({{uvs[first], uvs[second], uvs[third]}, triangle, {at[first], at[second], at[third]}});
  }
  std::ranges::sort(entries);
  std::vector<uint32_t> corners;
  corners.reserve(3 * entries.size());
  for (const Entry& entry : entries) corners.insert(corners.end(), entry.vertices.begin(), entry.vertices.end());
  return corners;
}

float leaf_length(std::span<const Vertex> vertices) {
  const auto farthest_from = [&](glm::vec3 point) {
    const Vertex* farthest = &vertices.front();
    float most = 0;
    for (const Vertex& vertex : vertices) {
      const float squared = glm::dot(vertex.position - point, vertex.position - point);
      farthest = squared > most ? &vertex : farthest;
      most = std::max(most, squared);
    }
    return farthest->position;
  };
  const glm::vec3 tip = farthest_from(farthest_from(vertices.front().position));
  return glm::distance(tip, farthest_from(tip));
}

}  // namespace forestlod
