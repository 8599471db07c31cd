#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// Tencent's BroadLeaf (GDC 2023): a forest of merged quad leaves, traversed by mesh shaders.
TechniqueInfo broadleaf_technique();

}  // namespace forestlod
