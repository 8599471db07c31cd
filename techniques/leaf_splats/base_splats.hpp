#pragma once

#include "core/vk/cluster_geometry.hpp"
#include "techniques/leaf_splats/hierarchy.hpp"

namespace forestlod::leaf_splats {

/// One base leaf at every level, in its own space.
struct BaseSplats {
  /// Nodes of one splat, then two, and so on. Empty if its material cuts all of it away.
  Hierarchy chain;
  /// Its area is what shows, so the two faces of a modelled leaf count once.
  Clump whole;
  vk::ClusterGeometry geometry;
};

/// One for each base leaf, with up to `most_splats` in a node. Where leaves do not repeat, each has fewer.
std::vector<BaseSplats> build_bases(const Prototype& prototype, uint32_t most_splats);

}  // namespace forestlod::leaf_splats
