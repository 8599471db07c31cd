#pragma once

#include "core/tree/prototype.hpp"
#include "core/tree/species/looks.hpp"

// A base leaf starts at the origin, is 1 long along z, and faces y.

namespace forestlod {

/// A few opaque leaves, each curled its own way. They take `paint_leaf`'s texture.
std::vector<Mesh> modelled_leaves(const LeafLook& look);

/// The form and its mirror image, for `paint_card`'s texture. A frond's cards curl as its models do, in any form.
std::vector<Mesh> card_leaves(const LeafLook& look, CardForm form);

}  // namespace forestlod
