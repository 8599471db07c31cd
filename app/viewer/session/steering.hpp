#pragma once

#include <array>
#include <string_view>

#include "core/scene/camera.hpp"
#include "core/scene/terrain.hpp"

namespace forestlod::viewer {

enum class Steering { orbit, fly, walk };
inline constexpr std::array<std::string_view, 3> steering_names{"orbit", "fly", "walk"};

inline constexpr float eye_height_m = 1.7F;

/// What the mouse and the keys did in one frame.
struct Steer {
  /// Right and down.
  glm::vec2 turn_rad{0};
  /// The same, in heights of the frame at the target.
  glm::vec2 pan{0};
  /// Multiplies an orbit's radius.
  float zoom = 1;
  /// Right, up and forward.
  glm::vec3 move_m{0};

  bool operator==(const Steer&) const = default;
};

/// An orbit turns the eye about the target, and the others the target about the eye. The eye stays over the ground,
/// and within what a path file can hold.
Camera steered(Camera camera, Steering steering, const Steer& steer, const Terrain& terrain);

}  // namespace forestlod::viewer
