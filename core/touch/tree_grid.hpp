#pragma once

#include "core/scene/stand.hpp"

namespace forestlod {

struct TreeId {
  uint32_t stand = 0;
  uint32_t tree = 0;

  auto operator<=>(const TreeId&) const = default;
};

/// Finds the trees near a place in a time that does not grow with the forest.
class TreeGrid {
 public:
  /// `stands` must outlive it.
  explicit TreeGrid(std::span<const Stand> stands);

  /// In ascending order: those that could reach one of `boxes` in this wind, if nothing else has moved them.
  std::vector<TreeId> trees_near(std::span<const Box> boxes, const glsl::Wind& wind) const;

 private:
  using Cell = std::pair<int, int>;

  Cell cell_of(glm::vec3 point) const;

  std::span<const Stand> stands_;
  /// The greatest radius of a tree.
  float cell_m_ = 1;
  std::vector<float> greatest_scales_;
  std::vector<std::pair<Cell, TreeId>> sorted_;
};

}  // namespace forestlod
