#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/math.hpp"

namespace forestlod {

/// A point that pulls on the nearest wood.
struct Attractor {
  glm::vec3 position{0};
  /// Squared. It starts as the reach of its influence, and is negative once the point is used up.
  float distance_m2 = 0;
  std::optional<uint32_t> nearest_node;
};

/// Attraction points in a grid, so that a new node meets only those about it.
class Attractors {
 public:
  Attractors(std::span<const glm::vec3> points, float influence_m, float kill_m);

  /// Uses up the points within the kill distance of a node, and gives it those to which it is now the nearest.
  void meet(uint32_t node, glm::vec3 position);
  std::span<const Attractor> all() const { return points_; }

 private:
  glm::ivec3 cell_of(glm::vec3 position) const;
  size_t index_of(glm::ivec3 cell) const;

  float influence_m_;
  float kill_m_;
  Box box_;
  float cell_m_;
  int side_;
  /// In the order of their cells.
  std::vector<Attractor> points_;
  std::vector<uint32_t> cell_starts_;
};

}  // namespace forestlod
