#pragma once

#include "core/vk/traversing_drawer.hpp"
#include "techniques/cluster_lod/hierarchy.hpp"

namespace forestlod::cluster_lod {

/// `hierarchies` has one for each of the scene's stands.
std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Scene& scene,
                                        std::span<const Hierarchy> hierarchies, float error_px,
                                        const vk::TraversalSettings& settings);

}  // namespace forestlod::cluster_lod
