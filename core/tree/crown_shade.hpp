#pragma once

#include "core/tree/prototype.hpp"

namespace forestlod {

/// The least that `shade_crown` multiplies a colour by.
inline constexpr float deepest_crown_shade = 0.3F;

/// Darkens each leaf and wood vertex by how much of the sky the tree's own leaves hide from it. Call it once.
/// Coarser `levels` of the same tree lie in its shade, not in their own.
void shade_crown(Prototype& prototype, std::span<Prototype> levels = {});

}  // namespace forestlod
