#pragma once

#include "core/render/packed_mesh.hpp"
#include "core/vk/traversal_data.hpp"

namespace forestlod::vk {

/// One prototype's meshes in small clusters, in the GPU's form.
struct ClusterGeometry {
  /// The corner and step of positions.
  glm::vec4 grid{0};
  std::vector<glsl::Cluster> clusters;
  std::vector<glsl::ClusterVertex> vertices;
  /// Three bytes each: corners, counted from the cluster's first vertex.
  std::vector<uint32_t> triangles;
  /// For the first vertices, which are the leaves'.
  std::vector<PackedStalk> stalks;
  /// For each vertex, the bits of its joint that it has no room for.
  std::vector<uint8_t> high_joints;

  /// Appends a mesh that is small enough for a patch, and returns a sphere that holds it.
  Sphere add(const Mesh& cluster, uint32_t level);
  void append(const ClusterGeometry& other);
  /// A mesh for each material in use.
  std::vector<Mesh> unpack(std::span<const uint32_t> chosen_clusters) const;

  static void fields(auto& self, auto& visit) {
    visit(self.grid, self.clusters, self.vertices, self.triangles, self.stalks, self.high_joints);
  }
};

/// With room for what a coarse level moves out of `box`.
glm::vec4 grid_around(const Box& box);

/// Some of a mesh's triangles, few enough for a patch.
struct Meshlet {
  /// The mesh's vertices that it has, and its triangles' corners among those.
  std::vector<uint32_t> members;
  std::vector<uint32_t> indices;
};

/// Into compact pieces.
std::vector<Meshlet> cut_into_meshlets(std::span<const uint32_t> indices, std::span<const glm::vec3> positions);
std::vector<Mesh> cut_into_patches(const Mesh& mesh);

/// For `unpack_triangle`.
inline uint32_t pack_triangle(std::span<const uint32_t> indices, size_t triangle) {
  return indices[3 * triangle] | indices[3 * triangle + 1] << 8 | indices[3 * triangle + 2] << 16;
}

}  // namespace forestlod::vk
