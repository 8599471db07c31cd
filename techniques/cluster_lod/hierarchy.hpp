#pragma once

#include <functional>

#include "core/vk/cluster_geometry.hpp"
#include "techniques/cluster_lod/gpu_data.hpp"

namespace forestlod::cluster_lod {

/// A prototype's clusters at every level, under a tree of bounds.
struct Hierarchy {
  /// The root first. Siblings are neighbours.
  std::vector<Node> nodes;
  /// The most nodes from the root to a cluster, with both.
  uint32_t depth = 0;
  vk::ClusterGeometry geometry;

  /// The clusters that cut.comp draws where nothing is culled. `shows` says whether a node's error is too large.
  std::vector<uint32_t> cut(const std::function<bool(const Node&)>& shows) const;
  std::vector<Mesh> meshes_within(float error_m) const;

  static void fields(auto& self, auto& visit) { visit(self.nodes, self.depth, self.geometry); }
};

/// `box` holds the prototype, which has some triangles.
Hierarchy build_hierarchy(const Prototype& prototype, const Box& box, bool preserve_area);

}  // namespace forestlod::cluster_lod
