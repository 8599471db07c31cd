// The trunk, its roots and the levels of branches: the paper's sections 4.3, 4.4 and 4.6.

#include <optional>

#include "core/tree/grow/growth.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

constexpr float shortest_stem_m = 0.0002F;

struct Foot {
  uint32_t stem = 0;
  float offset_m = 0;
  glm::vec3 position{0};
};

/// Scales a family from `grow_family`, moves its foot to `foot`, and adds it to the skeleton.
void add_family(Skeleton& skeleton, std::vector<Stem>& forks, Foot foot, float length_m, float radius_m) {
  const auto first = static_cast<uint32_t>(skeleton.stems.size());
  for (Stem& stem : forks) {
    stem.parent += first;
    stem.parent_offset_m *= length_m;
    stem.start_m *= length_m;
    stem.length_m = length_m;
    stem.radius_m = radius_m;
    for (StemPoint& point : stem.points) point.position = foot.position + point.position * length_m;
    skeleton.stems.push_back(std::move(stem));
  }
  skeleton.stems[first].parent = foot.stem;
  skeleton.stems[first].parent_offset_m = foot.offset_m;
}

/// A family keeps its angles, so the paper's regrowing is a scaling about the foot.
float length_that_fits_m(const Growth& growth, const std::vector<Stem>& forks, glm::vec3 foot, float length_m) {
  constexpr int steps = 32;
  for (int step = steps; step > 0; --step) {
    const float tried_m = length_m * static_cast<float>(step) / steps;
    const auto inside = [&](const StemPoint& point) {
      return inside_envelope(growth, foot + point.position * tried_m);
    };
    const auto fits = [&](const Stem& stem) { return std::all_of(stem.points.begin() + 1, stem.points.end(), inside); };
    if (std::ranges::all_of(forks, fits)) return tried_m;
  }
  return 0;
}

/// Nothing when the branch is pruned away.
std::optional<Family> grow_branch(const LevelOp& op, Bud bud, LevelSplitter& splitter, Growth& growth) {
  const Stem& parent = growth.skeleton.stems[bud.stem];
  const uint32_t level = parent.level + 1;
  const uint64_t key = bud.random.bits();
  const float length_share = varied_size(bud.random, op.form.length, op.form.length_var);
  const float room_m = level == 1 ? parent.length_m * shape_ratio(growth.crown.shape, bud.ratio, growth.crown)
                                  : parent.length_m - 0.6F * bud.offset_m;
  float length_m = length_share * (room_m + op.extra_length_m / op.form.length);
  const float thickest_m = branch_radius_share * parent.radius_at(bud.offset_m);
  const auto radius_for_m = [&](float of_length_m) {
    return std::min(parent.radius_m * portable::pow(of_length_m / parent.length_m, op.radius_power), thickest_m);
  };
  float radius_m = radius_for_m(length_m);
  std::vector<Stem> forks = grow_family(op.form, {length_m, radius_m}, bud.frame, bud.random, splitter);
  if (op.prune_ratio > 0) {
    length_m = glm::mix(length_m, length_that_fits_m(growth, forks, bud.position, length_m), op.prune_ratio);
    radius_m = radius_for_m(length_m);
  }
  if (length_m < shortest_stem_m) return std::nullopt;

  const float length_ratio = length_m / parent.length_m;
  const float parent_share = bud.offset_m / parent.length_m;
  const Family family{
      .first_stem = static_cast<uint32_t>(growth.skeleton.stems.size()),
      .stem_count = static_cast<uint32_t>(forks.size()),
      .key = key,
      .parent_share = parent_share,
      .vigour = level == 1 ? std::min(0.2F + 0.8F * length_ratio / length_share, 1.0F) : 1 - 0.5F * parent_share};
  for (Stem& fork : forks) fork.level = level;
  add_family(growth.skeleton, forks, {bud.stem, bud.offset_m, bud.position}, length_m, radius_m);
  return family;
}

/// Turned about the vertical by `bearing_deg`, and then `down_deg` from it.
glm::quat rising(float bearing_deg, float down_deg) {
  return portable::turn(y_axis, bearing_deg) * portable::turn(x_axis, down_deg - 90);
}

void grow_trunk(const TrunkOp& op, uint32_t index, Random random, LevelSplitter& splitter, Growth& growth) {
  const float length_m = growth.size_m * varied_size(random, op.form.length, op.form.length_var);
  const float radius_m = length_m * op.radius_ratio * varied_size(random, 1, op.radius_var);
  // Several trunks each keep to their own share of the circle.
  const float bearing_deg = (random.between(0, 360) + 360 * static_cast<float>(index)) / static_cast<float>(op.count);
  Random splay = random.stream(1);
  const glm::quat frame = rising(bearing_deg, op.splay_deg + vary(splay, op.splay_var_deg));
  std::vector<Stem> forks = grow_family(op.form, {length_m, radius_m}, frame, random, splitter);
  for (Stem& fork : forks) {
    fork.flare = op.flare;
    fork.lobes = op.lobes;
    fork.lobe_depth = op.lobe_depth;
  }
  const auto first = static_cast<uint32_t>(growth.skeleton.stems.size());
  growth.families.push_back({.first_stem = first, .stem_count = static_cast<uint32_t>(forks.size()), .key = index});
  add_family(growth.skeleton, forks, {}, length_m, radius_m);
}

/// Tilts the grown trunks as a whole, so that their attraction does not right them again.
void lean(float lean_deg, float bearing_deg, Growth& growth) {
  const glm::quat tilt = portable::turn(portable::turn(y_axis, bearing_deg) * x_axis, lean_deg);
  growth.upright_from_world = glm::conjugate(tilt);
  for (Stem& stem : growth.skeleton.stems) {
    for (StemPoint& point : stem.points) point = {tilt * point.position, tilt * point.frame, point.girth};
  }
}

}  // namespace

void apply(const TrunkOp& op, Random random, Growth& growth) {
  LevelSplitter splitter(op.form);
  for (uint32_t index = 0; index < static_cast<uint32_t>(op.count); ++index) {
    grow_trunk(op, index, index == 0 ? random : random.stream(2).stream(index), splitter, growth);
  }
  if (op.lean_deg > 0) lean(op.lean_deg, random.stream(3).between(0, 360), growth);
}

void apply(const RootsOp& op, Random random, Growth& growth) {
  const Stem trunk = growth.skeleton.stems[0];
  const float offset_m = std::min(op.height * trunk.radius_m, trunk.length_m / 2);
  const Foot foot{0, offset_m, trunk.point_at(offset_m).position};
  const float first_deg = random.between(0, 360);
  LevelSplitter splitter(op.form);
  for (uint32_t index = 0; index < static_cast<uint32_t>(op.count); ++index) {
    Random own = random.stream(index);
    const float around = (static_cast<float>(index) + vary(own, 0.3F)) / static_cast<float>(op.count);
    const float length_m = growth.size_m * varied_size(own, op.form.length, op.form.length_var);
    const float radius_m = trunk.radius_at(offset_m) * op.radius_share * own.between(0.7F, 1);
    const glm::quat frame = rising(first_deg + 360 * around, op.down_angle_deg);
    std::vector<Stem> forks = grow_family(op.form, {length_m, radius_m}, frame, own, splitter);
    for (Stem& fork : forks) {
      fork.level = 1;
      fork.is_root = true;
    }
    add_family(growth.skeleton, forks, foot, length_m, radius_m);
  }
}

void apply(const LevelOp& op, Random random, Growth& growth) {
  std::vector<Family> grown;
  LevelSplitter splitter(op.form);
  for (const Family& parent : growth.families) {
    // The small addition keeps a vigour of 1 from rounding down.
    const auto count = static_cast<int>(static_cast<float>(op.placement.count) * parent.vigour + 0.001F);
    for (const Bud& bud : place_buds(growth, parent, op.placement, count, random.stream(parent.key))) {
      if (const auto family = grow_branch(op, bud, splitter, growth)) grown.push_back(*family);
    }
  }
  growth.families = std::move(grown);
}

}  // namespace forestlod
