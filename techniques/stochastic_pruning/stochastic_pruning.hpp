#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// Cook, Halstead, Planck and Ryu, "Stochastic Simplification of Aggregate Detail", 2007.
TechniqueInfo stochastic_pruning_technique();

}  // namespace forestlod
