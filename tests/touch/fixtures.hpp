#pragma once

#include "core/touch/simulation.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {

/// `trees` and `body` are entries of a scene file.
Scene scene_with_body(std::string_view trees, std::string_view body);

/// A figure's entry that walks along X at 1.2 m/s, from `reach_m` on one side of the origin to as far on the other.
std::string walker(float reach_m, float z_m);

/// The leaves with a corner or an edge's middle in a built-in body, by the exact distance to its capsules.
/// Without `bent`, they are taken at rest. In still air.
size_t leaves_in_body(const Scene& scene, const Stir& stir, bool bent);

/// The farthest that any point of any tree is from its rest.
float farthest_moved_m(const Scene& scene, const Stir& stir);

struct Crossing {
  size_t cut = 0;
  size_t cut_without = 0;
  /// When a tree was last out of its rest, and when a leaf at rest would last have been in the body.
  double last_moving_s = 0;
  double last_touch_s = 0;
};

/// Sums `leaves_in_body` over every third tick.
Crossing cross(const Scene& scene, double lasts_s);

}  // namespace forestlod
