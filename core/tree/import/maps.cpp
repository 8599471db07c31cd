#include "core/tree/import/maps.hpp"

#include <algorithm>

#include "core/image/mipmaps.hpp"
#include "core/image/sampling.hpp"
#include "core/tree/paint/normal_map.hpp"

namespace forestlod {

Image8 enlarged(const Image8& image, glm::ivec2 size, Wrap wrap) {
  if (size == glm::ivec2(image.width, image.height)) return image;
  if (image.pixels.size() == 1) return {size.x, size.y, image.pixels[0]};
  Image8 large(size.x, size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x)
      large.at(x, y) =
          encode_unorm(sample_bilinear(image, wrap, (glm::vec2(x, y) + 0.5F) / glm::vec2(size), decode_unorm));
  }
  return large;
}

Image8 with_opacity(const Image8& colour, const Image8& opacity, Wrap wrap) {
  const bool has_alpha = std::ranges::any_of(opacity.pixels, [](Rgba8 texel) { return texel.a < 255; });
  const glm::ivec2 size(std::max(colour.width, opacity.width), std::max(colour.height, opacity.height));
  Image8 image = enlarged(colour, size, wrap);
  const Image8 holes = enlarged(opacity, size, wrap);
  for (size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i].a = holes.pixels[i][has_alpha ? 3 : 1];
  return image;
}

void move_cutoff(Image8& image, float cutoff) {
  std::array<uint8_t, 256> codes{};
  for (size_t code = 0; code < codes.size(); ++code) {
    const float alpha = static_cast<float>(code) / 255;
    const float moved = alpha < cutoff ? alpha_cutoff * alpha / cutoff
                                       : glm::mix(alpha_cutoff, 1.0F, (alpha - cutoff) / std::max(1 - cutoff, 1e-6F));
    codes[code] = encode_unorm(glm::vec4(moved)).a;
  }
  for (Rgba8& texel : image.pixels) texel.a = codes[texel.a];
}

glm::vec3 mean_colour(const Image8& image) {
  glm::dvec4 sum(0);
  for (const Rgba8 texel : image.pixels)
    sum += glm::vec4(glm::vec3(decode_srgb(texel)), 1) * (0.001F + decode_srgb(texel).a);
  return sum / sum.a;
}

bool is_normal_map(const Image8& image) {
  size_t painted = 0;
  size_t normals = 0;
  for (const Rgba8 texel : image.pixels) {
    const glm::vec3 vector = decode_normal(texel);
    const bool is_grey = std::abs(texel.b - texel.r) + std::abs(texel.b - texel.g) < 16;
    painted += texel.r + texel.g + texel.b > 16;
    normals += !is_grey && vector.z > 0.2F && std::abs(glm::length(vector) - 1) < 0.35F;
  }
  return 2 * normals > painted;
}

void scale_normals(Image8& normals, float strength) {
  for (Rgba8& texel : normals.pixels) {
    const glm::vec3 vector = decode_normal(texel);
    texel = encode_normal(vector.z > 0 ? vector * glm::vec3(strength, strength, 1) : glm::vec3(0, 0, 1));
  }
}

Image<uint8_t> channel_of(const Image8& image, Channel channel, float factor) {
  Image<uint8_t> values(image.width, image.height);
  std::ranges::transform(image.pixels, values.pixels.begin(), [&](Rgba8 texel) {
    const uint8_t code = channel == Channel::red     ? texel.r
                         : channel == Channel::alpha ? texel.a
                                                     : std::max({texel.r, texel.g, texel.b});
    return static_cast<uint8_t>(std::lround(static_cast<float>(code) * std::clamp(factor, 0.0F, 1.0F)));
  });
  return values;
}

}  // namespace forestlod
