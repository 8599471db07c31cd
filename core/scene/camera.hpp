#pragma once

#include "core/base/math.hpp"

namespace forestlod {

struct Camera {
  glm::vec3 eye{0, 0, 1};
  glm::vec3 target{0};
  /// From the top of the frame to its bottom.
  float fov_deg = 40;

  bool operator==(const Camera&) const = default;

  /// Columns: right, down and forward. The camera never rolls.
  glm::mat3 world_from_camera() const {
    const glm::vec3 forward = glm::normalize(target - eye);
    const glm::vec3 right = normalize_or(glm::cross(forward, {0, 1, 0}), {1, 0, 0});
    return {right, glm::cross(forward, right), forward};
  }

  /// The pixels that one metre covers, one metre away.
  float focal_px(int lines) const { return static_cast<float>(lines) / 2 / std::tan(glm::radians(fov_deg) / 2); }
};

}  // namespace forestlod
