#include "core/image/mipmaps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/image/colour.hpp"

namespace forestlod {
namespace {

/// Linear colour times alpha, and alpha.
using Premultiplied = Image<glm::vec4>;

/// The colour of a texel fainter than this is what its painter left there, not the surface's.
constexpr uint8_t faintest_code = 8;
constexpr size_t fewest_cutout_texels = 64;
constexpr size_t fewest_atlas_texels = 1024;
constexpr double worst_coverage_error = 0.05;

glm::vec4 premultiplied(glm::vec4 texel) { return texel; }
glm::vec4 premultiplied(Rgba8 texel) {
  if (texel.a < faintest_code) return glm::vec4(0);
  const glm::vec4 linear = decode_srgb(texel);
  return {glm::vec3(linear) * linear.a, linear.a};
}

void for_each_row(int rows, const auto& job) {
  constexpr int band = 16;
  parallel_for(static_cast<size_t>((rows + band - 1) / band), [&](size_t index) {
    const int first = static_cast<int>(index) * band;
    for (int y = first; y < std::min(first + band, rows); ++y) job(y);
  });
}

/// The texels from 2 x `index` on that lie under a halved one. In an odd size there are three, unequally covered.
struct Taps {
  int count;
  glm::vec3 weights;
};

Taps taps_under(int index, int size) {
  if (size == 1) return {1, {1, 0, 0}};
  if (size % 2 == 0) return {2, {0.5F, 0.5F, 0}};
  const auto share = [&](int part) { return static_cast<float>(part) / static_cast<float>(size); };
  return {3, {share(size / 2 - index), share(size / 2), share(index + 1)}};
}

template <class Pixel>
Premultiplied halve(const Image<Pixel>& image) {
  Premultiplied half(std::max(1, image.width / 2), std::max(1, image.height / 2));
  for_each_row(half.height, [&](int y) {
    const Taps rows = taps_under(y, image.height);
    for (int x = 0; x < half.width; ++x) {
      const Taps columns = taps_under(x, image.width);
      glm::vec4 sum(0);
      for (int j = 0; j < rows.count; ++j) {
        for (int i = 0; i < columns.count; ++i) {
          sum += premultiplied(image.at(2 * x + i, 2 * y + j)) * (rows.weights[j] * columns.weights[i]);
        }
      }
      half.at(x, y) = sum;
    }
  });
  return half;
}

/// Every level below `image`, down to 1 x 1.
std::vector<Premultiplied> halve_repeatedly(const Image8& image) {
  std::vector<Premultiplied> levels;
  if (image.pixels.size() > 1) levels.push_back(halve(image));
  while (!levels.empty() && levels.back().pixels.size() > 1) levels.push_back(halve(levels.back()));
  return levels;
}

Rgba8 encode_straight(glm::vec4 texel) {
  return texel.a > 0 ? encode_srgb({glm::vec3(texel) / texel.a, texel.a}) : Rgba8(0);
}

Image8 encode_level(const Premultiplied& level) {
  Image8 image(level.width, level.height);
  for_each_row(level.height, [&](int y) {
    for (int x = 0; x < level.width; ++x) image.at(x, y) = encode_straight(level.at(x, y));
  });
  return image;
}

/// `index` is at most one texel outside.
int wrapped(int index, int size, Wrap wrap) {
  if (index < 0) return wrap == Wrap::repeat ? size - 1 : 0;
  if (index >= size) return wrap == Wrap::repeat ? 0 : size - 1;
  return index;
}

/// Gives each empty texel of `level` the colour of its neighbours, or failing that of the next coarser mip, in `mip`.
/// The two may be one image: only the colours of empty texels are written, and those are never read.
template <class Pixel>
void bleed_colour(const Image<Pixel>& level, Wrap wrap, const Image8& coarser, Image8& mip) {
  const auto at = [&](int x, int y) -> const Pixel& {
    return level.at(wrapped(x, level.width, wrap), wrapped(y, level.height, wrap));
  };
  const auto solid = [](const Pixel& texel) {
    return std::is_same_v<Pixel, Rgba8> ? texel.a >= faintest_code : texel.a > 0;
  };
  for_each_row(level.height, [&](int y) {
    for (int x = 0; x < level.width; ++x) {
      if (solid(level.at(x, y))) continue;
      glm::vec4 around(0);
      for (int j = y - 1; j <= y + 1; ++j) {
        for (int i = x - 1; i <= x + 1; ++i) {
          if (solid(at(i, j))) around += premultiplied(at(i, j));
        }
      }
      const Rgba8 colour = around.a > 0
                               ? encode_straight(around)
                               : coarser.at(std::min(x / 2, coarser.width - 1), std::min(y / 2, coarser.height - 1));
      for (int channel = 0; channel < 3; ++channel) mip.at(x, y)[channel] = colour[channel];
    }
  });
}

/// The share of the square between four texel centres that passes the alpha test: exact along each of eight rows.
float cell_coverage(glm::vec2 top_codes, glm::vec2 bottom_codes) {
  constexpr int rows = 8;
  float sum = 0;
  for (int row = 0; row < rows; ++row) {
    const glm::vec2 ends =
        glm::mix(top_codes, bottom_codes, (static_cast<float>(row) + 0.5F) / rows) - alpha_cutoff * 255;
    const float span = std::abs(ends.x) + std::abs(ends.y);
    sum += span > 0 ? (std::max(ends.x, 0.0F) + std::max(ends.y, 0.0F)) / span : 1;
  }
  return sum / rows;
}

/// The share of the image that passes the alpha test under bilinear filtering.
double coverage(const Image8& image, Wrap wrap) {
  std::vector<double> row_sums(static_cast<size_t>(image.height) + 1);
  // Half of each cell on the border lies outside.
  const auto weight = [](int index, int size) { return index == 0 || index == size ? 0.5 : 1.0; };
  for_each_row(image.height + 1, [&](int y) {
    const Rgba8* top = &image.at(0, wrapped(y - 1, image.height, wrap));
    const Rgba8* bottom = &image.at(0, wrapped(y, image.height, wrap));
    double sum = 0;
    for (int x = 0; x <= image.width; ++x) {
      const int left = wrapped(x - 1, image.width, wrap);
      const int right = wrapped(x, image.width, wrap);
      const auto [least, most] = std::minmax({top[left].a, top[right].a, bottom[left].a, bottom[right].a});
      if (most < alpha_cutoff * 255) continue;
      const bool whole = least >= alpha_cutoff * 255;
      sum += weight(x, image.width) *
             (whole ? 1 : cell_coverage({top[left].a, top[right].a}, {bottom[left].a, bottom[right].a}));
    }
    row_sums[static_cast<size_t>(y)] = sum * weight(y, image.height);
  });
  return std::accumulate(row_sums.begin(), row_sums.end(), 0.0) / static_cast<double>(image.pixels.size());
}

/// Scales the alpha of `level` into `mip` until it covers `target`. Returns whether that could be met.
bool keep_coverage(const Premultiplied& level, Wrap wrap, double target, Image8& mip) {
  const auto excess_at = [&](float log_scale) {
    const float scale = std::exp2(log_scale) * 255;
    for (size_t i = 0; i < mip.pixels.size(); ++i) {
      mip.pixels[i].a = static_cast<uint8_t>(std::min(level.pixels[i].a * scale + 0.5F, 255.0F));
    }
    return coverage(mip, wrap) - target;
  };
  float low = -1;
  float high = 7;
  float best = 0;
  double best_error = 1;
  float log_scale = 0;
  for (int step = 0; step < 14; ++step) {
    const double excess = excess_at(log_scale);
    if (std::abs(excess) <= 0.003 * target) return true;
    if (std::abs(excess) < best_error) {
      best = log_scale;
      best_error = std::abs(excess);
    }
    (excess > 0 ? high : low) = log_scale;
    log_scale = (low + high) / 2;
  }
  return std::abs(excess_at(best)) <= worst_coverage_error * target;
}

Texture encode_chain(Image8 finest, const std::vector<Premultiplied>& levels, Wrap wrap) {
  Texture texture{.wrap = wrap};
  texture.mips.push_back(std::move(finest));
  for (const Premultiplied& level : levels) texture.mips.push_back(encode_level(level));
  std::vector<Image8>& mips = texture.mips;
  for (size_t i = levels.size(); i-- > 1;) bleed_colour(levels[i - 1], wrap, mips[i + 1], mips[i]);
  return texture;
}

}  // namespace

Texture opaque_texture(Image8 image, Wrap wrap) { return partly_shown_texture(std::move(image), wrap, {1, 1, 1}); }

Texture partly_shown_texture(Image8 image, Wrap wrap, const Image<uint8_t>& shown) {
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      image.at(x, y).a = shown.at(x * shown.width / image.width, y * shown.height / image.height) != 0 ? 255 : 0;
    }
  }
  const std::vector<Premultiplied> levels = halve_repeatedly(image);
  Texture texture = encode_chain(std::move(image), levels, wrap);
  const bool atlas = std::ranges::count(shown.pixels, 0) * 10 > std::ssize(shown.pixels);
  while (atlas && texture.mips.size() > 1 && texture.mips.back().pixels.size() < fewest_atlas_texels)
    texture.mips.pop_back();
  for (Image8& mip : texture.mips) {
    for (Rgba8& texel : mip.pixels) texel.a = 255;
  }
  return texture;
}

Texture cutout_texture(Image8 image, Wrap wrap) {
  const std::vector<Premultiplied> levels = halve_repeatedly(image);
  Texture texture = encode_chain(std::move(image), levels, wrap);
  std::vector<Image8>& mips = texture.mips;
  if (levels.empty()) return texture;
  bleed_colour(mips[0], wrap, mips[1], mips[0]);

  const double target = coverage(mips[0], wrap);
  size_t kept = 1;
  while (mips[kept].pixels.size() >= fewest_cutout_texels &&
         keep_coverage(levels[kept - 1], wrap, target, mips[kept])) {
    ++kept;
  }
  mips.resize(kept);
  return texture;
}

}  // namespace forestlod
