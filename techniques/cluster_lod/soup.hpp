#pragma once

#include <span>
#include <vector>

#include "core/tree/prototype.hpp"

namespace forestlod::cluster_lod {

/// All the meshes of one tissue as one, so that clusters of different materials stay joined.
struct Soup {
  Soup(std::vector<Mesh> meshes, std::span<const Material> of_prototype);

  Tissue tissue() const { return mesh.stalks.empty() ? Tissue::wood : Tissue::leaf; }
  /// Where a vertex is now. Levels move it as they are made.
  glm::vec3& position(uint32_t vertex) { return mesh.vertices[points[vertex]].position; }
  glm::vec3 position(uint32_t vertex) const { return mesh.vertices[points[vertex]].position; }
  /// Some vertices of one material as they lie now, with `indices` among them.
  Mesh extract(std::span<const uint32_t> members, std::vector<uint32_t> indices) const;

  std::span<const Material> materials;
  /// Its stalks are the stalks' own positions.
  Mesh mesh;
  /// For each vertex: its material, and the first vertex that has its position.
  std::vector<uint32_t> vertex_materials;
  std::vector<uint32_t> points;
  /// For each point: whether two materials or two leaves meet there. No triangle may come to join them.
  std::vector<bool> seams;
};

/// Some triangles of a Soup, with vertices of their own counted from 0.
struct Piece {
  /// It is one of `pieces` that make up a level.
  Piece(const Soup& soup, std::span<const uint32_t> soup_indices, size_t pieces);

  size_t triangles() const { return indices.size() / 3; }
  glm::vec3 corner(size_t triangle, size_t index) const { return positions[indices[3 * triangle + index % 3]]; }
  glm::vec3 twice_area_normal(size_t triangle) const {
    return glm::cross(corner(triangle, 1) - corner(triangle, 0), corner(triangle, 2) - corner(triangle, 0));
  }

  /// How many points measure its opaque area. A coarse level has few pieces to even out their noise, so each has more.
  size_t area_samples;
  /// Each one's number in the soup, and a number that it shares with those at its position.
  std::vector<uint32_t> vertices;
  std::vector<uint32_t> points;
  std::vector<glm::vec3> positions;
  std::vector<uint32_t> indices;
};

}  // namespace forestlod::cluster_lod
