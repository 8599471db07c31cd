#pragma once

#include "core/image/image.hpp"

namespace forestlod {

/// A cut-out surface exists where its filtered alpha is at least this.
inline constexpr float alpha_cutoff = 0.5F;

/// An sRGB texture, averaged in linear light down to 1 x 1, with alpha set to 1.
Texture opaque_texture(Image8 image, Wrap wrap);

/// An sRGB texture for the alpha test. Each mip passes the test over the same area as the finest (Castaño 2010), and
/// the colour under transparent texels never shows. The chain ends where a mip would be too small to keep that area.
Texture cutout_texture(Image8 image, Wrap wrap);

}  // namespace forestlod
