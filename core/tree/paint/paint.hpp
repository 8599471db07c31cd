#pragma once

#include "core/image/image.hpp"
#include "core/tree/species/looks.hpp"

// The painter mixes colours in sRGB, as a paint program does. Its pictures depend on the looks alone, not on a seed.

namespace forestlod {

struct Painting {
  Image8 albedo;
  /// As normal_map.hpp describes.
  Image8 normal;
};

/// Tiles both ways, and is twice as tall as it is wide. The grain runs down the picture.
Painting paint_bark(const BarkLook& bark);

/// One blade, leaflet or needle, coloured out to the picture's edges: `leaf_model` gives the outline.
Painting paint_leaf(const LeafLook& leaf);

/// A cut-out spray of `leaves` modelled leaves that wear `leaf_albedo`, on a twig that starts at the middle of the
/// bottom edge. A frond has a card to itself.
Painting paint_card(const LeafLook& leaf, const Image8& leaf_albedo, const BarkLook& bark, int leaves);

/// A card's width over its length. The square picture is stretched to fit.
float card_width(const LeafLook& leaf);

}  // namespace forestlod
