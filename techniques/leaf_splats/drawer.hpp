#pragma once

#include "core/vk/traversing_drawer.hpp"
#include "techniques/leaf_splats/forest_splats.hpp"

namespace forestlod::leaf_splats {

struct DrawSettings {
  float splat_px = 1.4F;
  float wood_tolerance = 0.7F;
  /// A splat is about a pixel of the camera's, and so several texels of a shadow map.
  vk::TraversalSettings traversal{.raster = Raster::compute, .shadow_cell_px = 2};
};

/// `prototypes` has one for each of the scene's stands.
std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Scene& scene,
                                        std::span<const TreeSplats> prototypes, const ForestSplats& forest,
                                        const DrawSettings& settings);

}  // namespace forestlod::leaf_splats
