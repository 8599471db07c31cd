#include "techniques/cells_impostors/mesh_levels.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/lod/level_choice.hpp"
#include "core/lod/wood_levels.hpp"
#include "techniques/cells_impostors/enlarged_leaves.hpp"

namespace forestlod::cells_impostors {
namespace {

constexpr size_t crossed_card_count = 192;

struct LevelOrder {
  size_t triangles;
  float texels_per_m;
  LeafReduction leaves;
  bool crossed;
};

size_t most_triangles_a_leaf(const Prototype& prototype) {
  return std::max<size_t>(std::ranges::max(prototype.base_leaves, {}, &Mesh::triangles).triangles(), 1);
}

void reduce_leaves(const Stand& stand, const CrownCover& cover, const LevelOrder& order, size_t triangles,
                   MeshLevel& level) {
  const Prototype& prototype = stand.prototype;
  const size_t leaf_triangles = count_triangles(prototype) - count_triangles(prototype.wood);
  const size_t survivors = triangles / most_triangles_a_leaf(prototype);
  if (order.crossed && leaf_triangles > 0) {
    level.cards = make_leaf_cards(stand, cover, CardLayout::crossed, std::min(crossed_card_count, triangles / 2),
                                  order.texels_per_m);
  } else if (leaf_triangles <= triangles) {
    level.meshes = expand_leaves(prototype, prototype.leaves);
  } else if (order.leaves == LeafReduction::enlarged && survivors > 0) {
    level.meshes = expand_leaves(prototype, enlarge_leaves(stand, cover, survivors));
  } else {
    level.cards = make_leaf_cards(stand, cover, CardLayout::fitted, triangles / 2, order.texels_per_m);
  }
}

/// Wood gets a quarter of the budget, and whatever the leaves do not need.
MeshLevel reduce_to(const Stand& stand, const CrownCover& cover, const LevelOrder& order) {
  const std::vector<Mesh>& wood = stand.prototype.wood;
  MeshLevel level;
  if (!stand.prototype.leaves.empty()) {
    reduce_leaves(stand, cover, order, order.triangles - std::min(order.triangles / 4, count_triangles(wood)), level);
  }
  const std::vector<Mesh> limbs = simplify_wood(wood, order.triangles - level.triangles()).meshes;
  level.meshes.insert(level.meshes.begin(), limbs.begin(), limbs.end());
  return level;
}

}  // namespace

std::array<size_t, 3> budgets_of(const Prototype& prototype) {
  const LevelBudgets& lods = prototype.lods;
  return {16'000, static_cast<size_t>(lods.middle_triangles),
          static_cast<size_t>(std::min(lods.far_triangles, lods.middle_triangles))};
}

std::vector<MeshLevel> reduce_tree(const Stand& stand, const Reduction& reduction) {
  const std::array<size_t, 3> level_triangles = budgets_of(stand.prototype);
  const size_t triangles = count_triangles(stand.prototype);
  // A first level that saved less than half would not repay its textures.
  size_t first = triangles > 2 * level_triangles[0] ? 0 : 1;
  while (first < level_triangles.size() && triangles <= level_triangles[first]) ++first;
  const CrownCover cover(stand);
  std::vector<MeshLevel> levels(level_triangles.size() - first);
  parallel_for(levels.size(), [&](size_t index) {
    const float end_m = default_distances_m[static_cast<int>(first + index)] * stand.prototype.lods.distance_scale;
    const bool crossed = index + 1 == levels.size() && (reduction.crossed_cards || stand.prototype.lods.crossed_cards);
    levels[index] = reduce_to(
        stand, cover, {level_triangles[first + index], px_per_m_at(end_m, stand.bounds), reduction.leaves, crossed});
  });
  return levels;
}

}  // namespace forestlod::cells_impostors
