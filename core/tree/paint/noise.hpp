#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/math.hpp"
#include "core/base/random.hpp"
#include "core/image/image.hpp"

namespace forestlod {

/// Random values on a lattice over the unit square, which repeats. Coordinates may stray outside it by an eighth of a
/// tile, or by one cell.
class TilingNoise {
 public:
  TilingNoise(int columns, int rows, uint64_t seed)
      : size_(columns, rows), margin_(size_ / 8 + 2), sites_(columns + 2 * margin_.x, rows + 2 * margin_.y) {
    Image<glm::vec3> tile(columns, rows);
    Random random(seed);
    for (glm::vec3& site : tile.pixels) {
      for (int part = 0; part < 3; ++part) site[part] = random.unit();
    }
    for (int y = 0; y < sites_.height; ++y) {
      for (int x = 0; x < sites_.width; ++x) {
        sites_.at(x, y) = tile.at((x + 2 * columns - margin_.x) % columns, (y + 2 * rows - margin_.y) % rows);
      }
    }
  }

  /// Three smooth noises, each from -0.5 to 0.5.
  glm::vec3 smooth(glm::vec2 uv) const {
    const glm::vec2 place = uv * glm::vec2(size_) + glm::vec2(margin_);
    const glm::ivec2 whole(place);
    const glm::vec2 part = place - glm::vec2(whole);
    const glm::vec2 weight = part * part * (3.0F - 2.0F * part);
    const auto row = [&](int y) { return glm::mix(sites_.at(whole.x, y), sites_.at(whole.x + 1, y), weight.x); };
    return glm::mix(row(whole.y), row(whole.y + 1), weight.y) - 0.5F;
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
    const glm::vec2 place = uv * glm::vec2(size_) + glm::vec2(margin_);
    const glm::ivec2 whole(place);
    const glm::vec2 part = place - glm::vec2(whole);
    Cell cell;
    float nearest = 9;
    float second = 9;
    for (int y = -1; y <= 1; ++y) {
      for (int x = -1; x <= 1; ++x) {
        const glm::vec3 values = sites_.at(whole.x + x, whole.y + y);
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
  glm::ivec2 size_;
  /// The lattice is stored with this much of its neighbours around it, so that no look-up wraps.
  glm::ivec2 margin_;
  Image<glm::vec3> sites_;
};

}  // namespace forestlod
