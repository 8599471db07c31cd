#pragma once

#include "core/vk/wood_clusters.hpp"
#include "techniques/broadleaf/gpu_data.hpp"

namespace forestlod::broadleaf {

using Wood = vk::WoodClusters;

/// `box` holds the prototype.
Wood build_wood(const Prototype& prototype, const Box& box);

}  // namespace forestlod::broadleaf
