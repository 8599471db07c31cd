#include "app/viewer/session/ball.hpp"

#include <algorithm>
#include <utility>

namespace forestlod::viewer {

BodySpec ball_for(const Scene& scene) {
  float tallest_m = 0;
  for (const Stand& stand : scene.stands)
    tallest_m = std::max(tallest_m, stand.bounds.height_m() * stand.trees[0].scale);
  return {.shape = BodyShape::ball, .height_m = std::clamp(tallest_m / 6, 0.2F, 1.5F), .triangles = 4000};
}

glm::vec3 ball_foot_along(const Scene& scene, const Camera& camera, glm::vec3 direction) {
  const float radius_m = scene.bodies.steered()->height_m / 2;
  direction = glm::normalize(direction);
  std::optional<float> nearest_m;
  for (const Stand& stand : scene.stands) {
    const Box& crown = stand.bounds.crown;
    for (const Tree& tree : stand.trees) {
      // In this space the crown is a ball of radius 1.
      const glm::vec3 start =
          turn_to_tree(tree, camera.eye - to_world(tree, crown.centre())) * stand.crown.inverse_radii / tree.scale;
      const glm::vec3 along = turn_to_tree(tree, direction) * stand.crown.inverse_radii / tree.scale;
      const float middle_m = -glm::dot(start, along) / glm::dot(along, along);
      const float miss = glm::length(start + along * middle_m);
      if (middle_m < 0 || miss > 1) continue;
      const float inside_m = std::max(middle_m - 0.6F * std::sqrt(1 - miss * miss) / glm::length(along), 3 * radius_m);
      nearest_m = std::min(nearest_m.value_or(inside_m), inside_m);
    }
  }
  glm::vec3 foot = camera.eye + direction * nearest_m.value_or(glm::distance(camera.eye, camera.target));
  foot.y = std::max(foot.y - radius_m, scene.terrain.height_at(seen_from_above(foot)));
  return foot;
}

void LiveBodies::advance(const Manner& manner, View& view) {
  constexpr double longest_frame_s = 0.2;
  const double clock_s = manner.clock_s.value_or(0);
  time_s_ += std::clamp(clock_s - std::exchange(last_clock_s_, clock_s).value_or(clock_s), 0.0, longest_frame_s);
  simulation_.steer(manner.ball);
  simulation_.advance_to(time_s_, view.environment);
  view.time_s = time_s_;
  view.stir = std::make_shared<const Stir>(simulation_.stir());
}

}  // namespace forestlod::viewer
