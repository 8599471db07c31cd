// Leaves: the paper's sections 4.5 and 4.9.

#include "core/base/parallel.hpp"
#include "core/tree/grow/growth.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

using portable::turn;

/// Buds spread in the plane of a hand, from the tips of a family.
std::vector<Bud> fan_buds(const Growth& growth, const Family& family, const Placement& placement, int count,
                          Random random) {
  std::vector<Bud> buds;
  for (uint32_t index = 0; index < static_cast<uint32_t>(count); ++index) {
    Bud bud{.stem = family.first_stem + index % family.stem_count, .random = random.stream(index)};
    const Stem& stem = growth.skeleton.stems[bud.stem];
    const float across = (static_cast<float>(index) + 0.5F) / static_cast<float>(count) - 0.5F;
    const float spread_deg = across * placement.rotate_deg + vary(bud.random, placement.rotate_var_deg);
    const float down_deg = placement.down_angle_deg + vary(bud.random, placement.down_angle_var_deg);
    bud.offset_m = stem.length_m;
    bud.position = stem.points.back().position;
    bud.frame = stem.points.back().frame * turn(y_axis, spread_deg) * turn(x_axis, down_deg);
    buds.push_back(bud);
  }
  return buds;
}

/// Turns a leaf by the share `bend` of the way to facing out of the crown, and then of the way to facing up.
glm::quat bent_to_light(glm::quat frame, glm::vec3 position, float bend) {
  const glm::vec3 normal = frame * y_axis;
  const float outward_deg =
      portable::atan2_deg(normal.z * position.x - normal.x * position.z, normal.x * position.x + normal.z * position.z);
  frame = turn(y_axis, bend * outward_deg) * frame;
  return raised(frame, frame * y_axis, bend * declination_deg(normal));
}

LeafSite grow_leaf(const LeavesOp& op, Bud bud) {
  const glm::quat frame = op.bend > 0 ? bent_to_light(bud.frame, bud.position, op.bend) : bud.frame;
  const float roll_deg = vary(bud.random, op.roll_var_deg);
  const float length_m = varied_size(bud.random, op.length_m, op.length_var_m);
  const auto variation = static_cast<uint32_t>(bud.random.bits());
  return {bud.position, glm::normalize(frame * turn(z_axis, roll_deg)), length_m, bud.stem, bud.offset_m, variation};
}

}  // namespace

void apply(const LeavesOp& op, Random random, Growth& growth) {
  const auto count_on = [&](const Family& family) {
    const float share = op.fan ? 1 : shape_ratio(op.distribution, family.parent_share, growth.crown);
    return static_cast<int>(std::floor(static_cast<float>(op.placement.count) * share + 0.5F));
  };
  // Each family has a stream and a stretch of the list to itself, so threads cannot change the result.
  std::vector<LeafSite>& leaves = growth.skeleton.leaves;
  std::vector<size_t> starts{leaves.size()};
  for (const Family& family : growth.families) starts.push_back(starts.back() + static_cast<size_t>(count_on(family)));
  constexpr uint32_t unused = UINT32_MAX;
  leaves.resize(starts.back(), {.stem = unused});
  parallel_for(growth.families.size(), [&](size_t index) {
    const Family& family = growth.families[index];
    const auto place = op.fan ? fan_buds : place_buds;
    size_t next = starts[index];
    for (const Bud& bud : place(growth, family, op.placement, count_on(family), random.stream(family.key))) {
      leaves[next++] = grow_leaf(op, bud);
    }
  });
  std::erase_if(leaves, [](const LeafSite& leaf) { return leaf.stem == unused; });
}

}  // namespace forestlod
