#include "core/tree/paint/normal_map.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"

namespace forestlod {
namespace {

/// The texels on each side of one, and how far apart they are.
struct Neighbours {
  int before;
  int after;
  float span;
};

inline Neighbours neighbours_of(int index, int size, Wrap wrap) {
  if (wrap == Wrap::repeat) return {index == 0 ? size - 1 : index - 1, index == size - 1 ? 0 : index + 1, 2};
  const int before = std::max(index - 1, 0);
  const int after = std::min(index + 1, size - 1);
  return {before, after, static_cast<float>(std::max(after - before, 1))};
}

Image8 halve(const Image8& normals) {
  Image8 half(std::max(normals.width / 2, 1), std::max(normals.height / 2, 1));
  for (int y = 0; y < half.height; ++y) {
    const int below = std::min(2 * y + 1, normals.height - 1);
    for (int x = 0; x < half.width; ++x) {
      const int right = std::min(2 * x + 1, normals.width - 1);
      const auto pair = [&](int row) {
        return decode_normal(normals.at(2 * x, row)) + decode_normal(normals.at(right, row));
      };
      const auto alphas = [&](int row) { return normals.at(2 * x, row).a + normals.at(right, row).a; };
      half.at(x, y) = encode_normal(pair(2 * y) + pair(below));
      half.at(x, y).a = static_cast<uint8_t>((alphas(2 * y) + alphas(below) + 2) / 4);
    }
  }
  return half;
}

}  // namespace

Image8 normals_of_heights(const Image<float>& heights, Wrap wrap) {
  Image8 normals(heights.width, heights.height);
  parallel_for(static_cast<size_t>(heights.height), [&](size_t row) {
    const auto y = static_cast<int>(row);
    const Neighbours rows = neighbours_of(y, heights.height, wrap);
    for (int x = 0; x < heights.width; ++x) {
      const Neighbours columns = neighbours_of(x, heights.width, wrap);
      normals.at(x, y) = encode_normal({(heights.at(columns.before, y) - heights.at(columns.after, y)) / columns.span,
                                        (heights.at(x, rows.after) - heights.at(x, rows.before)) / rows.span, 1});
    }
  });
  return normals;
}

Texture normal_texture(Image8 normals, Wrap wrap, const Image<uint8_t>& translucency) {
  for (size_t i = 0; i < normals.pixels.size(); ++i)
    normals.pixels[i].a = translucency.pixels.empty() ? 255 : std::min<uint8_t>(translucency.pixels[i], 254);
  Texture texture{.encoding = Encoding::linear, .wrap = wrap};
  texture.mips.push_back(std::move(normals));
  while (texture.mips.back().pixels.size() > 1) texture.mips.push_back(halve(texture.mips.back()));
  return texture;
}

}  // namespace forestlod
