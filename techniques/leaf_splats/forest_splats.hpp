#pragma once

#include "core/scene/scene.hpp"
#include "techniques/leaf_splats/tree_splats.hpp"

namespace forestlod::leaf_splats {

/// The hierarchy whose elements are the trees, in the world.
struct ForestSplats {
  /// With no addresses and no settings.
  ForestRow row{};
  Hierarchy hierarchy;
  /// Counted through the stands, in the order of the nodes' elements.
  std::vector<uint32_t> trees;
};

/// `prototypes` has one for each stand. Unless it `merges`, no node's splats are ever fine enough, and nodes only cull.
ForestSplats build_forest(const Scene& scene, std::span<const TreeSplats> prototypes, bool merges);

}  // namespace forestlod::leaf_splats
