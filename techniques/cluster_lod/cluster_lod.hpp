#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// A hierarchy of triangle clusters in the manner of Nanite, cut on the GPU by projected error.
TechniqueInfo cluster_lod_technique();

}  // namespace forestlod
