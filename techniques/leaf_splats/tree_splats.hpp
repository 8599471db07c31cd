#pragma once

#include "core/scene/stand.hpp"
#include "core/vk/wood_clusters.hpp"
#include "techniques/leaf_splats/hierarchy.hpp"

namespace forestlod::leaf_splats {

struct BuildSettings {
  int leaf_splats = 128;
  bool weigh_by_exposure = true;
  bool calibrate = true;

  static void fields(auto& self, auto& visit) { visit(self.leaf_splats, self.weigh_by_exposure, self.calibrate); }
};

/// All that is drawn of one prototype.
struct TreeSplats {
  /// With no addresses.
  StandRow row{};
  Hierarchy hierarchy;
  std::vector<PackedLeaf> leaves;
  std::vector<BaseLeaf> bases;
  /// Its geometry ends with the base leaves' clusters.
  vk::WoodClusters wood;
  /// As an element of the forest. It has no area if nothing of it shows.
  Clump whole;

  static void fields(auto& self, auto& visit) {
    visit(self.row, self.hierarchy, self.leaves, self.bases, self.wood, self.whole);
  }
};

TreeSplats build_tree(const Stand& stand, const BuildSettings& settings);

}  // namespace forestlod::leaf_splats
