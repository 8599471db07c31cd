#pragma once

#include "core/tree/prototype.hpp"

namespace forestlod {

/// The least that `shade_crown` multiplies a colour by.
inline constexpr float deepest_crown_shade = 0.3F;

/// Darkens each leaf and wood vertex by how much of the sky the tree's own leaves hide from it. Call it once.
void shade_crown(Prototype& prototype);

}  // namespace forestlod
