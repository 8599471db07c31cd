#include "core/lod/level_choice.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/scene/camera.hpp"

namespace forestlod {

float size_m(const TreeBounds& bounds) {
  return std::max({bounds.height_m(), bounds.box.size().x, bounds.box.size().z});
}

float px_per_m_at(float distance_m, const TreeBounds& bounds) {
  return Camera{.fov_deg = 40}.focal_px(1080) / distance_m * reference_tree_size_m / size_m(bounds);
}

glsl::LevelRule level_rule(const Stand& stand, std::span<const float> ends_px_per_m, float hysteresis,
                           float most_px_at_1m) {
  if (ends_px_per_m.size() >= max_levels || !std::ranges::is_sorted(ends_px_per_m, std::greater{})) {
    throw std::logic_error("a chain has too many levels, or they do not end in order");
  }
  glsl::LevelRule rule{.centre = stand.bounds.sphere.centre,
                       .radius_m = stand.bounds.sphere.radius,
                       .most_px_at_1m = most_px_at_1m,
                       .hysteresis = hysteresis};
  std::ranges::copy(ends_px_per_m, std::begin(rule.ends_px_per_m));
  return rule;
}

LodStep LodClock::step_to(LodCamera camera) {
  camera.cut = camera.cut || !last_;
  const LodCamera last = camera.cut ? camera : *last_;
  last_ = camera;
  const auto elapsed_s = static_cast<float>(std::max(camera.time_s - last.time_s, 0.0));
  return {camera, !camera.cut && camera.focal_px == last.focal_px, glm::distance(camera.eye, last.eye),
          elapsed_s >= fade_time_s_ ? 1 : elapsed_s / fade_time_s_};
}

}  // namespace forestlod
