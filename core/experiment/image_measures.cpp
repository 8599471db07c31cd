#include "core/experiment/image_measures.hpp"

#include <algorithm>
#include <numeric>

#include "core/image/flip.hpp"

namespace forestlod {
namespace {

/// Twice the spread of FLIP's luminance filter. Any wider, and the sky would dilute a small tree's error.
constexpr int nearby_px = 2;
constexpr int tile_px = 8;

double count(const Mask& mask) { return std::accumulate(mask.pixels.begin(), mask.pixels.end(), 0.0); }

Image<float> tile_sums(const Image<float>& image) {
  Image<float> tiles((image.width + tile_px - 1) / tile_px, (image.height + tile_px - 1) / tile_px);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) tiles.at(x / tile_px, y / tile_px) += image.at(x, y);
  }
  return tiles;
}

}  // namespace

Cover cover_of(const Image8& survey) {
  Cover cover{{survey.width, survey.height}, {survey.width, survey.height}};
  for (size_t pixel = 0; pixel < survey.pixels.size(); ++pixel) {
    const Rgba8 seen = survey.pixels[pixel];
    cover.leaf.pixels[pixel] = static_cast<float>(seen.r) / 255;
    cover.wood.pixels[pixel] = static_cast<float>(seen.g - seen.r) / 255;
  }
  return cover;
}

Image<float> tree_shade_of(const Image8& counts, const Image8& terrain_shade) {
  Image<float> shade(counts.width, counts.height);
  std::ranges::transform(counts.pixels, terrain_shade.pixels, shade.pixels.begin(),
                         [](Rgba8 all, Rgba8 own) { return static_cast<float>(std::max(all.a - own.a, 0)) / 255; });
  return shade;
}

Mask near_trees(const Cover& cover, const Image<float>& tree_shade) {
  Mask mask(cover.leaf.width, cover.leaf.height);
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      const bool shaded = !tree_shade.pixels.empty() && tree_shade.at(x, y) > 0;
      if (!shaded && cover.leaf.at(x, y) + cover.wood.at(x, y) == 0) continue;
      const glm::ivec2 from = glm::max(glm::ivec2(x, y) - nearby_px, 0);
      const glm::ivec2 to = glm::min(glm::ivec2(x, y) + nearby_px + 1, {mask.width, mask.height});
      for (int row = from.y; row < to.y; ++row) std::fill_n(&mask.at(from.x, row), to.x - from.x, 1);
    }
  }
  return mask;
}

double total(const Image<float>& image) { return std::accumulate(image.pixels.begin(), image.pixels.end(), 0.0); }

Reading ratio(double numerator, double denominator) {
  return denominator != 0 ? Reading(numerator / denominator) : std::nullopt;
}

Reading tree_flip(const Image8& reference, const Mask& reference_mask, const Image8& test, const Mask& test_mask) {
  const Image<float> errors = flip_map(reference, test);
  double sum = 0;
  for (size_t pixel = 0; pixel < errors.pixels.size(); ++pixel) {
    if (reference_mask.pixels[pixel] != 0 || test_mask.pixels[pixel] != 0) sum += errors.pixels[pixel];
  }
  return ratio(sum, count(reference_mask));
}

Reading change_flip(const Image8& before, const Image8& after, const Mask& reference_mask) {
  return ratio(total(flip_map(before, after)), count(reference_mask));
}

Image8 carried_forward(const Image8& reference_before, const Image8& before, const Image8& after) {
  Image8 carried = reference_before;
  for (size_t pixel = 0; pixel < carried.pixels.size(); ++pixel) {
    const glm::ivec4 change = glm::ivec4(after.pixels[pixel]) - glm::ivec4(before.pixels[pixel]);
    carried.pixels[pixel] = glm::clamp(glm::ivec4(carried.pixels[pixel]) + change, 0, 255);
  }
  return carried;
}

Reading leaves_kept(const Cover& reference, const Cover& test) {
  Image<float> lesser = tile_sums(reference.leaf);
  std::ranges::transform(lesser.pixels, tile_sums(test.leaf).pixels, lesser.pixels.begin(), std::ranges::min);
  return ratio(total(lesser), total(reference.leaf));
}

}  // namespace forestlod
