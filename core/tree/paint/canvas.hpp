#pragma once

#include "core/base/parallel.hpp"
#include "core/image/colour.hpp"

namespace forestlod {

/// Sets each pixel to `colour_at(uv)`, which gives sRGB and alpha from 0 to 1.
Image8 paint_pixels(int width, int height, const auto& colour_at) {
  Image8 image(width, height);
  parallel_for(static_cast<size_t>(height), [&](size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < width; ++x) {
      image.at(x, y) = encode_unorm(colour_at((glm::vec2(x, y) + 0.5F) / glm::vec2(width, height)));
    }
  });
  return image;
}

/// The share of the way from `from` to `to` of the point on that line that is nearest to `point`.
inline float share_along(glm::vec2 point, glm::vec2 from, glm::vec2 to) {
  return glm::clamp(glm::dot(point - from, to - from) / glm::dot(to - from, to - from), 0.0F, 1.0F);
}

inline float distance_to_line(glm::vec2 point, glm::vec2 from, glm::vec2 to) {
  return glm::distance(point, glm::mix(from, to, share_along(point, from, to)));
}

}  // namespace forestlod
