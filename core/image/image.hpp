#pragma once

#include <cstddef>
#include <vector>

#include "core/base/math.hpp"

namespace forestlod {

/// Row 0 is the top, and texture coordinate v = 0.
template <class Pixel>
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  Image() = default;
  Image(int columns, int rows, Pixel fill = Pixel{0})
      : width(columns), height(rows), pixels(static_cast<size_t>(columns) * static_cast<size_t>(rows), fill) {}

  Pixel& at(int x, int y) { return pixels[index(x, y)]; }
  const Pixel& at(int x, int y) const { return pixels[index(x, y)]; }
  size_t index(int x, int y) const {
    return static_cast<size_t>(y) * static_cast<size_t>(width) + static_cast<size_t>(x);
  }

  static void fields(auto& self, auto& visit) { visit(self.width, self.height, self.pixels); }
};

using Rgba8 = glm::u8vec4;
/// Colour is sRGB unless its owner says otherwise. Alpha is linear and not premultiplied.
using Image8 = Image<Rgba8>;

enum class Encoding { srgb, linear };
enum class Wrap { repeat, clamp };

/// Level i measures max(1, size >> i). The chain may end before 1 x 1.
struct Texture {
  std::vector<Image8> mips;
  Encoding encoding = Encoding::srgb;
  Wrap wrap = Wrap::repeat;

  size_t bytes() const {
    size_t total = 0;
    for (const Image8& mip : mips) total += mip.pixels.size() * sizeof(Rgba8);
    return total;
  }

  static void fields(auto& self, auto& visit) { visit(self.mips, self.encoding, self.wrap); }
};

}  // namespace forestlod
