#include "core/touch/tree_grid.hpp"

#include <algorithm>

#include "core/touch/near_parts.hpp"

namespace forestlod {

TreeGrid::TreeGrid(std::span<const Stand> stands) : stands_(stands) {
  for (const Stand& stand : stands) {
    greatest_scales_.push_back(std::ranges::max(stand.trees, {}, &Tree::scale).scale);
    cell_m_ = std::max(cell_m_, stand.bounds.sphere.radius * greatest_scales_.back());
  }
  for (uint32_t stand = 0; stand < stands.size(); ++stand) {
    for (uint32_t index = 0; const Tree& tree : stands[stand].trees) {
      sorted_.push_back({cell_of(stands[stand].sphere_of(tree).centre), {stand, index++}});
    }
  }
  std::ranges::sort(sorted_);
}

TreeGrid::Cell TreeGrid::cell_of(glm::vec3 point) const {
  const glm::ivec3 cell(glm::floor(point / cell_m_));
  return {cell.x, cell.z};
}

std::vector<TreeId> TreeGrid::trees_near(std::span<const Box> boxes, const glsl::Wind& wind) const {
  if (boxes.empty()) return {};
  float sway_m = 0;
  for (size_t stand = 0; stand < stands_.size(); ++stand)
    sway_m = std::max(sway_m, stands_[stand].sway_reach_m(wind) * greatest_scales_[stand]);
  std::vector<TreeId> near;
  for (const Box& box : boxes) {
    const Cell low = cell_of(box.low - cell_m_ - sway_m);
    const Cell high = cell_of(box.high + cell_m_ + sway_m);
    for (int column = low.first; column <= high.first; ++column) {
      auto entry = std::ranges::lower_bound(sorted_, Cell(column, low.second), {}, &std::pair<Cell, TreeId>::first);
      for (; entry != sorted_.end() && entry->first <= Cell(column, high.second); ++entry) {
        const Stand& stand = stands_[entry->second.stand];
        const Tree& tree = stand.trees[entry->second.tree];
        const float reach_m = stand.sway_reach_m(wind) * tree.scale;
        // The sphere of a tall tree is far wider than its crown.
        const Sphere around{to_tree(tree, box.centre()), (glm::length(box.size()) / 2 + reach_m) / tree.scale};
        if (touches(stand.bounds.box, around)) near.push_back(entry->second);
      }
    }
  }
  std::ranges::sort(near);
  near.erase(std::ranges::unique(near).begin(), near.end());
  return near;
}

}  // namespace forestlod
