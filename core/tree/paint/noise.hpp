#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/math.hpp"
#include "core/base/random.hpp"

namespace forestlod {

/// Random values on a lattice over the unit square, which repeats. Coordinates may stray up to a tile outside it.
class TilingNoise {
 public:
  TilingNoise(int columns, int rows, uint64_t seed)
      : size_(columns, rows), sites_(static_cast<size_t>(columns * rows)) {
    Random random(seed);
    for (glm::vec3& site : sites_) {
      for (int part = 0; part < 3; ++part) site[part] = random.unit();
    }
  }

  /// Three smooth noises, each from -0.5 to 0.5.
  glm::vec3 smooth(glm::vec2 uv) const {
    const glm::vec2 place = (uv + 2.0F) * glm::vec2(size_);
    const glm::ivec2 whole(place);
    const glm::vec2 part = place - glm::vec2(whole);
    const glm::vec2 weight = part * part * (3.0F - 2.0F * part);
    const glm::ivec2 low = whole % size_;
    const auto row = [&](int y) { return glm::mix(site(low.x, y), site(low.x + 1, y), weight.x); };
    return glm::mix(row(low.y), row(low.y + 1), weight.y) - 0.5F;
  }

  /// Of a cellular pattern (Worley 1996). Distances are in cells.
  struct Cell {
    /// From the point to the nearest site.
    glm::vec2 to_site{0};
    /// How much farther the second nearest is: 0 on a border.
    float border = 0;
    /// From 0 to 1, the same all over the cell.
    float tone = 0;
  };

  Cell cell(glm::vec2 uv) const {
    const glm::vec2 place = (uv + 2.0F) * glm::vec2(size_);
    const glm::ivec2 whole(place);
    const glm::vec2 part = place - glm::vec2(whole);
    const glm::ivec2 home = whole % size_;
    Cell cell;
    float nearest = 9;
    float second = 9;
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        const glm::vec3 values = site(home.x + x, home.y + y);
        const glm::vec2 to_site = glm::vec2(x, y) + 0.1F + 0.8F * glm::vec2(values) - part;
        const float squared = glm::dot(to_site, to_site);
        second = std::min(second, std::max(squared, nearest));
        if (squared < nearest) cell = {.to_site = to_site, .tone = values.z};
        nearest = std::min(nearest, squared);
      }
    }
    cell.border = std::sqrt(second) - std::sqrt(nearest);
    return cell;
  }

 private:
  /// Up to one site outside the lattice.
  glm::vec3 site(int x, int y) const {
    const auto wrap = [](int index, int size) { return index < 0 ? size - 1 : index == size ? 0 : index; };
    const int index = wrap(y, size_.y) * size_.x + wrap(x, size_.x);
    return sites_[static_cast<size_t>(index)];
  }

  glm::ivec2 size_;
  std::vector<glm::vec3> sites_;
};

}  // namespace forestlod
