#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/render/view.hpp"
#include "core/scene/camera_path.hpp"

namespace forestlod {

/// A camera path at one image size, and the ticks on it that are measured.
struct Flight {
  std::vector<Camera> cameras;
  glm::ivec2 size_px{0};
  /// Ascending.
  std::vector<int> measured;

  /// Measures `frames` evenly spaced ticks, both ends among them, or every tick. One frame is the middle one.
  static Flight along(std::vector<Camera> cameras, glm::ivec2 size_px, std::optional<int> frames) {
    const int ticks = static_cast<int>(cameras.size());
    const int count = std::min(frames.value_or(ticks), ticks);
    Flight flight{std::move(cameras), size_px};
    for (int frame = 0; frame < count; ++frame) {
      flight.measured.push_back(flight.tick_at(count == 1 ? 0.5 : static_cast<double>(frame) / (count - 1)));
    }
    return flight;
  }

  int tick_at(double along) const {
    return static_cast<int>(std::lround(along * static_cast<double>(cameras.size() - 1)));
  }

  View view(int tick) const {
    return {cameras[static_cast<size_t>(tick)], size_px, static_cast<double>(tick) / ticks_per_second, tick == 0};
  }

  /// The measured ticks whose pictures are kept: the first, the middle and the last.
  std::vector<int> pictured() const {
    std::vector<int> ticks{measured.front(), measured[measured.size() / 2], measured.back()};
    ticks.erase(std::ranges::unique(ticks).begin(), ticks.end());
    return ticks;
  }

  static void fields(auto& self, auto& visit) { visit(self.cameras, self.size_px, self.measured); }
};

}  // namespace forestlod
