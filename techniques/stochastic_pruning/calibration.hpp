#pragma once

#include "techniques/stochastic_pruning/pruned_crown.hpp"

namespace forestlod::stochastic_pruning {

/// Fills the knots of the crown's rule, whose other fields are set. The gain makes up for the luck of the draw, so that
/// the area is whole.
///
/// Large, evenly spread leaves hide each other less than the small ones did, and fill the gaps between clumps. With
/// `calibrate`, a little area is given up and they are drawn together, until they hide what the source does.
/// Their places are stretched, so that the crown keeps its height and width.
void set_corrections(PrunedCrown& crown, const Stand& stand, const PruningSettings& settings);

}  // namespace forestlod::stochastic_pruning
