#pragma once

#include "core/image/colour.hpp"

// Normal maps follow glTF: linear, with x to the right, y up the picture, and z out of it.

namespace forestlod {

inline Rgba8 encode_normal(glm::vec3 direction) {
  return encode_unorm({normalize_or(direction, {0, 0, 1}) * 0.5F + 0.5F, 1});
}

inline glm::vec3 decode_normal(Rgba8 texel) { return glm::vec3(texel) * (2.0F / 255) - 1.0F; }

/// Heights are in texels.
Image8 normals_of_heights(const Image<float>& heights, Wrap wrap);

/// With mips of unit normals, down to 1 x 1.
Texture normal_texture(Image8 normals, Wrap wrap);

}  // namespace forestlod
