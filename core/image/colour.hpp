#pragma once

#include <array>

#include "core/image/image.hpp"

namespace forestlod {

extern const std::array<float, 256> linear_from_srgb;

/// Linear colour and alpha from 0 to 1.
inline glm::vec4 decode_srgb(Rgba8 pixel) {
  return {linear_from_srgb[pixel.r], linear_from_srgb[pixel.g], linear_from_srgb[pixel.b],
          static_cast<float>(pixel.a) / 255};
}

inline glm::vec4 decode_unorm(Rgba8 pixel) { return glm::vec4(pixel) / 255.0F; }
inline Rgba8 encode_unorm(glm::vec4 value) { return {glm::clamp(value, 0.0F, 1.0F) * 255.0F + 0.5F}; }

/// Clamps to 0..1 and rounds to the nearest code.
Rgba8 encode_srgb(glm::vec4 linear);

}  // namespace forestlod
