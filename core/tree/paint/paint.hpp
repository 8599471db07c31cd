#pragma once

#include "core/image/image.hpp"
#include "core/tree/species/looks.hpp"

// The painter mixes colours in sRGB, as a paint program does. Its pictures depend on the looks alone, not on a seed.

namespace forestlod {

/// Tiles both ways, and is twice as tall as it is wide. The grain runs down the picture.
Image8 paint_bark(const BarkLook& bark);

/// One blade or needle, coloured out to the picture's edges. Alpha holds the blade's outline.
Image8 paint_leaf(const LeafLook& leaf);

/// A cut-out spray of `leaves` leaves or bunches of needles, on a twig that starts at the middle of the bottom edge.
Image8 paint_card(const LeafLook& leaf, const BarkLook& bark, int leaves);

}  // namespace forestlod
