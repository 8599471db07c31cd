#pragma once

#include "core/tree/prototype.hpp"
#include "core/tree/species/looks.hpp"

// A base leaf starts at the origin, is 1 long along z, and faces y.

namespace forestlod {

/// A few opaque leaves, each curled its own way, or bunches of needles. They take `paint_leaf`'s texture.
std::vector<Mesh> modelled_leaves(const LeafLook& look);

/// A square and its mirror image, for `paint_card`'s texture.
std::vector<Mesh> card_leaves();

}  // namespace forestlod
