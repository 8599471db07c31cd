#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace forestlod::broadleaf {

struct LeafSample {
  glm::vec3 position;
  /// Unit length; its sign does not matter.
  glm::vec3 normal;
  float area;
};

struct Span {
  uint32_t first = 0;
  uint32_t count = 0;
};

struct Group {
  /// In `Grouping::order`.
  Span leaves;
  /// In the next level, or in `order` from the last.
  Span children;
};

struct Grouping {
  /// Each leaf's index, once.
  std::vector<uint32_t> order;
  /// The roots first. Every leaf lies under one group of each level. Empty when there are no leaves.
  std::vector<std::vector<Group>> levels;
};

/// Sorts the leaves into at most `orientations` roots by their normals, then splits each by position, about
/// `fan_out` ways a level or fewer. Deterministic.
Grouping group_leaves(std::span<const LeafSample> leaves, int orientations, int fan_out);

/// With their normals drawn apart until they face every way about equally. Quads across the true normals of a crown of
/// level leaves would all be seen edge-on from the side.
std::vector<LeafSample> with_spread_normals(std::vector<LeafSample> leaves);

/// The axis that the normals of `chosen` leaves lie closest to, by area.
glm::vec3 mean_axis(std::span<const LeafSample> leaves, std::span<const uint32_t> chosen);

}  // namespace forestlod::broadleaf
