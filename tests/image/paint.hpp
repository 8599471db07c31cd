#pragma once

#include "core/base/random.hpp"
#include "core/image/image.hpp"

namespace forestlod {

inline Image8 paint(int width, int height, const auto& colour_at) {
  Image8 image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.at(x, y) = colour_at(x, y);
  }
  return image;
}

inline Image8 noise_image(int width, int height, uint64_t seed) {
  Random random(seed);
  return paint(width, height, [&](int, int) {
    return Rgba8{random.below(256), random.below(256), random.below(256), random.below(256)};
  });
}

}  // namespace forestlod
