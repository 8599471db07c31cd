#pragma once

#include "core/image/image.hpp"

// Normal maps follow glTF: linear, with x to the right, y up the picture, and z out of it.

namespace forestlod {

inline Rgba8 encode_normal(glm::vec3 direction) {
  // The small addition turns a zero vector into a flat normal.
  direction.z += 1e-9F;
  return {glm::ivec3(direction * (127.5F / glm::length(direction)) + 128.0F), 255};
}

inline glm::vec3 decode_normal(Rgba8 texel) { return glm::vec3(texel) * (2.0F / 255) - 1.0F; }

/// Heights are in texels.
Image8 normals_of_heights(const Image<float>& heights, Wrap wrap);

/// With mips of unit normals, down to 1 x 1. `translucency` is empty or of the same size, and goes in the alpha, as
/// shaders/common/translucency_map.glsl reads it.
Texture normal_texture(Image8 normals, Wrap wrap, const Image<uint8_t>& translucency = {});

}  // namespace forestlod
