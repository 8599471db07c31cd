#pragma once

#include <vector>

#include "core/tree/grow/skeleton.hpp"

namespace forestlod {

struct Ring {
  glm::vec3 centre{0};
  float radius_m = 0;
  float offset_m = 0;
  /// 0 for the point that closes a tube.
  uint32_t sides = 0;
};

/// The rings of one stem, foot first. Empty when the stem is left out.
using Tube = std::vector<Ring>;

/// A tube for each stem, as fine as `max_triangles` allows. Coarser tubes have fewer sides and rings, and the
/// slightest stems are left out with all that they bear.
std::vector<Tube> plan_tubes(const Skeleton& skeleton, float min_radius_m, size_t max_triangles);

}  // namespace forestlod
