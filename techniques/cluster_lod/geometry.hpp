#pragma once

#include "core/render/packed_mesh.hpp"
#include "techniques/cluster_lod/gpu_data.hpp"
#include "techniques/cluster_lod/soup.hpp"

namespace forestlod::cluster_lod {

/// Clusters in the GPU's form.
struct Geometry {
  /// The corner and step of positions.
  glm::vec4 grid{0};
  std::vector<Cluster> clusters;
  std::vector<ClusterVertex> vertices;
  /// Three bytes each: corners, counted from the cluster's first vertex.
  std::vector<uint32_t> triangles;
  /// For the first vertices, which are the leaves'.
  std::vector<PackedStalk> stalks;

  /// Appends a cluster of the soup's `members` as they lie now, and returns a sphere that holds it.
  Sphere add(const Soup& soup, std::span<const uint32_t> members, std::span<const uint8_t> corners, uint32_t level);
  void append(const Geometry& other);
  /// A mesh for each material in use.
  std::vector<Mesh> unpack(std::span<const uint32_t> chosen_clusters) const;

  static void fields(auto& self, auto& visit) {
    visit(self.grid, self.clusters, self.vertices, self.triangles, self.stalks);
  }
};

/// With room for what preserving area moves out of `box`.
glm::vec4 grid_around(const Box& box);

}  // namespace forestlod::cluster_lod
