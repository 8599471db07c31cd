#pragma once

#include "app/viewer/session/request.hpp"
#include "core/touch/simulation.hpp"

// The ball that the mouse moves.

namespace forestlod::viewer {

/// Sized to the scene's trees.
BodySpec ball_for(const Scene& scene);

/// Where the ball's foot goes for a ray from the eye: into the near side of the first crown that the ray crosses, or
/// else as far off as the camera's target. `scene` must have the ball.
glm::vec3 ball_foot_along(const Scene& scene, const Camera& camera, glm::vec3 direction);

/// The bodies on the viewer's clock. Where the machine cannot keep up, they slow down.
class LiveBodies {
 public:
  /// `scene` must outlive it.
  explicit LiveBodies(const Scene& scene) : simulation_(scene) {}

  /// Gives `view` its Stir, and the simulation's time, so that the wind agrees with it.
  void advance(const Manner& manner, View& view);

 private:
  Simulation simulation_;
  std::optional<double> last_clock_s_;
  double time_s_ = 0;
};

}  // namespace forestlod::viewer
