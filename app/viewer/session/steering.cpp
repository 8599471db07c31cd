#include "app/viewer/session/steering.hpp"

#include <algorithm>

namespace forestlod::viewer {
namespace {

constexpr float least_height_m = 0.2F;
constexpr float reach_m = 50'000;

glm::vec3 turned(glm::vec3 forward, glm::vec2 turn_rad) {
  constexpr float steepest_rad = 1.55F;
  const float bearing = std::atan2(forward.x, -forward.z) + turn_rad.x;
  const float pitch =
      std::clamp(std::asin(std::clamp(forward.y, -1.0F, 1.0F)) - turn_rad.y, -steepest_rad, steepest_rad);
  return {std::sin(bearing) * std::cos(pitch), std::sin(pitch), -std::cos(bearing) * std::cos(pitch)};
}

}  // namespace

Camera steered(Camera camera, Steering steering, const Steer& steer, const Terrain& terrain) {
  const glm::mat3 axes = camera.world_from_camera();
  const glm::vec3 up(0, 1, 0);
  const float distance_m = std::clamp(glm::distance(camera.eye, camera.target) * steer.zoom, 0.1F, 20'000.0F);
  const glm::vec3 ahead = steering == Steering::fly ? axes[2] : glm::cross(up, axes[0]);
  const glm::vec3 shift = axes[0] * steer.move_m.x + up * steer.move_m.y + ahead * steer.move_m.z -
                          axes * glm::vec3(steer.pan, 0) * (distance_m / camera.focal_px(1));
  const glm::vec3 sight = turned(axes[2], steer.turn_rad) * distance_m;

  glm::vec3 eye = (steering == Steering::orbit ? camera.target - sight : camera.eye) + shift;
  eye = glm::clamp(eye, -reach_m, reach_m);
  const glm::vec3 pivot = eye + sight;
  const float ground_m = terrain.height_at({eye.x, eye.z});
  eye.y = steering == Steering::walk ? ground_m + eye_height_m : std::max(eye.y, ground_m + least_height_m);
  const bool keeps_pivot = steering == Steering::orbit && glm::distance(eye, pivot) > 0.05F;
  return {eye, keeps_pivot ? pivot : eye + sight, camera.fov_deg};
}

}  // namespace forestlod::viewer
