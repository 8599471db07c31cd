#pragma once

#include "core/vk/traversing_drawer.hpp"
#include "techniques/cluster_lod/hierarchy.hpp"

namespace forestlod::cluster_lod {

struct DrawSettings {
  float error_px = 1;
  vk::TraversalSettings traversal;
};

/// `hierarchies` has one for each of the scene's stands.
std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Scene& scene,
                                        std::span<const Hierarchy> hierarchies, const DrawSettings& settings);

}  // namespace forestlod::cluster_lod
