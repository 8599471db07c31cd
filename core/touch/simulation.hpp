#pragma once

#include <memory>

#include "core/scene/scene.hpp"
#include "core/scene/stir.hpp"

namespace forestlod {

inline constexpr int steps_per_second = 60;

/// Bodies pushing through a scene's trees, at a fixed step. The same calls give the same motion, on any number of
/// threads.
class Simulation {
 public:
  /// `scene` must have bodies, and outlive it.
  explicit Simulation(const Scene& scene);
  ~Simulation();

  /// Takes every step up to `time_s` that has not been taken. The first is at time 0.
  void advance_to(double time_s, const Environment& environment);
  /// Sends the foot of the body that has no path toward a point of the world, or puts it away.
  void steer(std::optional<glm::vec3> foot);

  /// Of the last step. Its times are of the steps that the last `advance_to` took.
  Stir stir() const;

 private:
  class World;
  std::unique_ptr<World> world_;
};

}  // namespace forestlod
