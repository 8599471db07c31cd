#pragma once

#include <vector>

#include "core/base/rigid.hpp"
#include "core/tree/prototype.hpp"

// The built-in bodies, one unit high, standing on the origin and facing +Z.

namespace forestlod {

/// A round limb whose radius runs evenly from one end to the other.
struct Capsule {
  glm::vec3 from{0};
  glm::vec3 to{0};
  float from_radius = 0;
  float to_radius = 0;
  uint32_t limb = 0;
};

inline constexpr uint32_t figure_limbs = 11;
/// Of two steps.
inline constexpr float figure_stride = 0.8F;

std::vector<Capsule> figure_capsules();
inline Capsule ball_capsule() { return {{0, 0.5F, 0}, {0, 0.5F, 0}, 0.5F, 0.5F}; }

/// With about that many triangles, all of a size. A vertex's joint is its limb.
Mesh mesh_of_capsules(std::span<const Capsule> capsules, int triangles);

/// Each limb after `strides`. `vigour` is 0 when standing and 1 in a full walk.
std::vector<Rigid> figure_pose(float strides, float vigour);

}  // namespace forestlod
