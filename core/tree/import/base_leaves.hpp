#pragma once

#include "core/tree/import/pieces.hpp"
#include "core/tree/prototype.hpp"

namespace forestlod {

/// Adds each piece of `mesh` to the prototype as a leaf: a copy of an earlier one where one fits (Umeyama 1991), else
/// a new base leaf. Every rebuilt corner lies within 0.4% of the leaf's size of its source, and keeps its texture
/// coordinate, colour and normal. A piece with no area is left out. Deterministic, and near-linear in any case.
void add_leaves(const Mesh& mesh, const Groups& pieces, Prototype& prototype);

}  // namespace forestlod
