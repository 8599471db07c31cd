#include "techniques/cells_impostors/mesh_levels.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/lod/cells.hpp"
#include "core/lod/wood_levels.hpp"
#include "core/scene/camera.hpp"

namespace forestlod::cells_impostors {
namespace {

MeshLevel reduce_to(const Stand& stand, size_t budget, float texels_per_m) {
  const Prototype& prototype = stand.prototype;
  const size_t leaf_triangles = count_triangles(prototype) - count_triangles(prototype.wood);
  const size_t least_wood = std::min(budget / 4, count_triangles(prototype.wood));
  const bool keeps_leaves = leaf_triangles + least_wood <= budget;
  const size_t for_leaves = keeps_leaves ? leaf_triangles : std::min(2 * prototype.leaves.size(), budget - least_wood);

  MeshLevel level{simplify_wood(prototype.wood, budget - for_leaves).meshes};
  if (keeps_leaves) {
    std::ranges::move(expand_leaves(prototype, prototype.leaves), std::back_inserter(level.meshes));
  } else {
    level.cards = make_leaf_cards(stand, for_leaves / 2, texels_per_m);
  }
  return level;
}

}  // namespace

float px_per_m_at(float distance_m, const TreeBounds& bounds) {
  return Camera{.fov_deg = 40}.focal_px(1080) / distance_m * reference_tree_size_m / size_m(bounds);
}

std::array<size_t, 3> budgets_of(const Prototype& prototype) {
  const LevelBudgets& lods = prototype.lods;
  return {16'000, static_cast<size_t>(lods.middle_triangles),
          static_cast<size_t>(std::min(lods.far_triangles, lods.middle_triangles))};
}

std::vector<MeshLevel> reduce_tree(const Stand& stand) {
  const std::array<size_t, 3> level_triangles = budgets_of(stand.prototype);
  const size_t triangles = count_triangles(stand.prototype);
  // A first level that saved less than half would not repay its textures.
  size_t first = triangles > 2 * level_triangles[0] ? 0 : 1;
  while (first < level_triangles.size() && triangles <= level_triangles[first]) ++first;
  std::vector<MeshLevel> levels(level_triangles.size() - first);
  parallel_for(levels.size(), [&](size_t index) {
    const float end_m = default_distances_m[static_cast<int>(first + index)] * stand.prototype.lods.distance_scale;
    levels[index] = reduce_to(stand, level_triangles[first + index], px_per_m_at(end_m, stand.bounds));
  });
  return levels;
}

}  // namespace forestlod::cells_impostors
