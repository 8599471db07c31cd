#pragma once

#include "core/lod/wood_levels.hpp"
#include "core/vk/cluster_geometry.hpp"

namespace forestlod::vk {

/// A prototype's chain of wood levels, each cut into clusters that are culled one by one.
struct WoodClusters {
  /// The source first. There is always one, though it may have no clusters.
  std::vector<glsl::WoodRange> levels;
  ClusterGeometry geometry;
  std::vector<glm::vec4> spheres;

  std::vector<Mesh> meshes_of(size_t level) const;

  static void fields(auto& self, auto& visit) { visit(self.levels, self.geometry, self.spheres); }
};

/// Of the first `max_wood_levels`. `box` holds the prototype.
WoodClusters cut_wood(std::span<const WoodLevel> chain, const Box& box);

}  // namespace forestlod::vk
