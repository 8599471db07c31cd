#pragma once

#include "core/image/image.hpp"

namespace forestlod {

/// A cut-out surface exists where its filtered alpha is at least this.
inline constexpr float alpha_cutoff = 0.5F;

/// An sRGB texture, averaged in linear light down to 1 x 1, with alpha set to 1.
Texture opaque_texture(Image8 image, Wrap wrap);

/// The same, for a mesh that shows only part of the image: the rest stays out of the smaller mips, and the chain
/// ends at about 32 x 32, before the parts that are shown run together.
/// `shown` is a grid over the image, of any size, that is 0 where nothing is shown.
Texture partly_shown_texture(Image8 image, Wrap wrap, const Image<uint8_t>& shown);

/// An sRGB texture for the alpha test. Each mip passes the test over the same area as the finest (Castaño 2010), and
/// the colour under transparent texels never shows. The chain ends where a mip would be too small to keep that area.
Texture cutout_texture(Image8 image, Wrap wrap);

}  // namespace forestlod
