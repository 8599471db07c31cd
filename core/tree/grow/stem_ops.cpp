// The trunk and the levels of branches: the paper's sections 4.3, 4.4 and 4.6.

#include <optional>

#include "core/tree/grow/growth.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

constexpr float shortest_stem_m = 0.001F;

/// Scales a family from `grow_family`, moves its foot to `foot`, and adds it to the skeleton.
void add_family(Skeleton& skeleton, std::vector<Stem>& forks, glm::vec3 foot, float length_m, float radius_m) {
  const auto first = static_cast<uint32_t>(skeleton.stems.size());
  for (Stem& stem : forks) {
    stem.parent += first;
    stem.parent_offset_m *= length_m;
    stem.start_m *= length_m;
    stem.length_m = length_m;
    stem.radius_m = radius_m;
    for (StemPoint& point : stem.points) point.position = foot + point.position * length_m;
    skeleton.stems.push_back(std::move(stem));
  }
}

bool inside_envelope(const Growth& growth, glm::vec3 point) {
  const Crown& crown = growth.crown;
  point = growth.upright_from_world * point;
  const float ratio = (1 - point.y / growth.size_m) / (1 - crown.base_share);
  const float reach_m = growth.size_m * crown.envelope_width * shape_ratio(Shape::envelope, ratio, crown);
  return glm::length(glm::vec2(point.x, point.z)) < reach_m;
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
std::optional<Family> grow_branch(const LevelOp& op, Bud bud, Growth& growth) {
  const Stem& parent = growth.skeleton.stems[bud.stem];
  const uint32_t level = parent.level + 1;
  const uint64_t key = bud.random.bits();
  const float length_share = varied_size(bud.random, op.form.length, op.form.length_var);
  const float room_m = level == 1 ? parent.length_m * shape_ratio(growth.crown.shape, bud.ratio, growth.crown)
                                  : parent.length_m - 0.6F * bud.offset_m;
  float length_m = length_share * (room_m + op.extra_length_m / op.form.length);
  // A little under the parent's radius, so that the branch's open foot stays inside it.
  const float thickest_m = 0.85F * parent.radius_at(bud.offset_m);
  const auto radius_for_m = [&](float of_length_m) {
    return std::min(parent.radius_m * portable::pow(of_length_m / parent.length_m, op.radius_power), thickest_m);
  };
  float radius_m = radius_for_m(length_m);
  std::vector<Stem> forks = grow_family(op.form, {length_m, radius_m}, bud.frame, bud.random);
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
  add_family(growth.skeleton, forks, bud.position, length_m, radius_m);
  growth.skeleton.stems[family.first_stem].parent = bud.stem;
  growth.skeleton.stems[family.first_stem].parent_offset_m = bud.offset_m;
  return family;
}

/// Tilts the grown trunk as a whole, so that its attraction does not right it again.
void lean(std::vector<Stem>& forks, float lean_deg, float bearing_deg, Growth& growth) {
  const glm::quat tilt = portable::turn(portable::turn(y_axis, bearing_deg) * x_axis, lean_deg);
  growth.upright_from_world = glm::conjugate(tilt);
  for (Stem& fork : forks) {
    for (StemPoint& point : fork.points) point = {tilt * point.position, tilt * point.frame, point.girth};
  }
}

}  // namespace

void apply(const TrunkOp& op, Random random, Growth& growth) {
  const float length_m = growth.size_m * varied_size(random, op.form.length, op.form.length_var);
  const float radius_m = length_m * op.radius_ratio * varied_size(random, 1, op.radius_var);
  const glm::quat upright = portable::turn(y_axis, random.between(0, 360)) * portable::turn(x_axis, -90);
  std::vector<Stem> forks = grow_family(op.form, {length_m, radius_m}, upright, random);
  if (op.lean_deg > 0) lean(forks, op.lean_deg, random.between(0, 360), growth);
  for (Stem& fork : forks) {
    fork.flare = op.flare;
    fork.lobes = op.lobes;
    fork.lobe_depth = op.lobe_depth;
  }
  growth.families = {{.stem_count = static_cast<uint32_t>(forks.size())}};
  add_family(growth.skeleton, forks, glm::vec3(0), length_m, radius_m);
}

void apply(const LevelOp& op, Random random, Growth& growth) {
  std::vector<Family> grown;
  for (const Family& parent : growth.families) {
    // The small addition keeps a vigour of 1 from rounding down.
    const auto count = static_cast<int>(static_cast<float>(op.placement.count) * parent.vigour + 0.001F);
    for (const Bud& bud : place_buds(growth, parent, op.placement, count, random.stream(parent.key))) {
      if (const auto family = grow_branch(op, bud, growth)) grown.push_back(*family);
    }
  }
  growth.families = std::move(grown);
}

}  // namespace forestlod
