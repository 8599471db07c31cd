#pragma once

#include "core/base/parallel.hpp"
#include "core/image/colour.hpp"
#include "core/tree/paint/normal_map.hpp"
#include "core/tree/paint/paint.hpp"

namespace forestlod {

struct Relief {
  glm::vec3 colour_srgb{0};
  float height_texels = 0;
};

/// An opaque picture of `relief_at(uv)`, with the normals of its heights.
Painting paint_relief(int width, int height, Wrap wrap, const auto& relief_at) {
  Image8 albedo(width, height);
  Image<float> heights(width, height);
  parallel_for(static_cast<size_t>(height), [&](size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < width; ++x) {
      const Relief relief = relief_at((glm::vec2(x, y) + 0.5F) / glm::vec2(width, height));
      albedo.at(x, y) = encode_unorm({relief.colour_srgb, 1});
      heights.at(x, y) = relief.height_texels;
    }
  });
  return {std::move(albedo), normals_of_heights(heights, wrap)};
}

}  // namespace forestlod
