#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// Leaves, wood and far trees as splats of about a pixel, marked in compute and shaded once.
TechniqueInfo leaf_splats_technique();

}  // namespace forestlod
