#pragma once

#include "core/vk/cluster_geometry.hpp"
#include "techniques/broadleaf/gpu_data.hpp"

namespace forestlod::broadleaf {

/// A prototype's chain of wood levels, each cut into clusters that are culled one by one.
struct Wood {
  /// The source first. There is always one, though it may have no clusters.
  std::vector<WoodRange> levels;
  vk::ClusterGeometry geometry;
  std::vector<glm::vec4> spheres;

  std::vector<Mesh> meshes_of(size_t level) const;

  static void fields(auto& self, auto& visit) { visit(self.levels, self.geometry, self.spheres); }
};

/// `box` holds the prototype.
Wood build_wood(const Prototype& prototype, const Box& box);

}  // namespace forestlod::broadleaf
