#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/tree/prototype.hpp"

namespace forestlod {

inline const Vertex& corner_of(const Mesh& mesh, size_t triangle, size_t corner) {
  return mesh.vertices[mesh.indices[3 * triangle + corner]];
}

/// glm's own product is not inlined at -O2.
[[gnu::always_inline]] inline glm::vec3 times(const glm::mat3& matrix, glm::vec3 v) {
  return matrix[0] * v.x + matrix[1] * v.y + matrix[2] * v.z;
}

/// The triangle's normal times twice its area.
inline glm::vec3 area_normal(const Mesh& mesh, size_t triangle) {
  const glm::vec3 a = corner_of(mesh, triangle, 0).position;
  return glm::cross(corner_of(mesh, triangle, 1).position - a, corner_of(mesh, triangle, 2).position - a);
}

/// Calls `job(first, end)` for runs that together cover 0 to `count`, on all cores if there are several.
void for_each_range(size_t count, const std::function<void(size_t, size_t)>& job, size_t run = 16'384);

/// For each corner, the first vertex that has its position.
std::vector<uint32_t> points_under_corners(const Mesh& mesh);

/// Appends those triangles of `from`, unwelded.
void append_triangles(const Mesh& from, std::span<const uint32_t> triangles, Mesh& into);

void append_mesh(const Mesh& from, Mesh& into);

/// Replaces zero normals with smooth ones, and merges equal vertices. The two faces of a thin shell stay apart.
void finish_mesh(Mesh& mesh);

}  // namespace forestlod
