#include "core/tree/grow/growth.hpp"

#include <span>

#include "core/tree/portable_math.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {
namespace {

Random named_stream(Random random, std::string_view name) {
  for (const char letter : name) random = random.stream(static_cast<unsigned char>(letter));
  return random;
}

float envelope_ratio(float ratio, const Crown& crown) {
  if (ratio < 0 || ratio > 1) return 0;
  const float peak = 1 - crown.envelope_peak;
  if (ratio == peak) return 1;
  return ratio < peak ? portable::pow(ratio / peak, crown.envelope_power_high)
                      : portable::pow((1 - ratio) / (1 - peak), crown.envelope_power_low);
}

/// The turn of one fork's buds about it, from each to the next.
class Phyllotaxis {
 public:
  explicit Phyllotaxis(Random random) : angle_deg_(random.between(0, 360)), side_(angle_deg_ < 180 ? 1.0F : -1.0F) {}

  float next_deg(const Placement& placement, Random& random) {
    const float rotate_deg = placement.rotate_deg + vary(random, placement.rotate_var_deg);
    side_ = -side_;
    if (placement.rotate_deg < 0) return side_ * (180 + rotate_deg);
    angle_deg_ += rotate_deg;
    angle_deg_ -= 360 * std::floor(angle_deg_ / 360);
    return angle_deg_;
  }

  /// For the later members of a whorl, counted from 1.
  float in_whorl_deg(const Placement& placement, uint32_t member, Random& random) {
    if (placement.rotate_deg < 0) return next_deg(placement, random);
    const float share = static_cast<float>(member) / static_cast<float>(placement.whorl);
    return angle_deg_ + 360 * share + vary(random, placement.rotate_var_deg);
  }

 private:
  float angle_deg_;
  float side_;
};

float down_angle_deg(const Placement& placement, Bud& bud) {
  const float variation = placement.down_angle_var_deg;
  if (variation >= 0) return placement.down_angle_deg + vary(bud.random, variation);
  return placement.down_angle_deg + variation * (1 - 2 * shape_ratio(Shape::conical, bud.ratio, {}));
}

}  // namespace

float shape_ratio(Shape shape, float ratio, const Crown& crown) {
  const auto flame = [&] { return ratio <= 0.7F ? ratio / 0.7F : (1 - ratio) / 0.3F; };
  switch (shape) {
    case Shape::conical:
      return 0.2F + 0.8F * ratio;
    case Shape::spherical:
      return 0.2F + 0.8F * portable::cos_sin(180 * ratio).y;
    case Shape::hemispherical:
      return 0.2F + 0.8F * portable::cos_sin(90 * ratio).y;
    case Shape::cylindrical:
      return 1;
    case Shape::tapered_cylindrical:
      return 0.5F + 0.5F * ratio;
    case Shape::flame:
      return flame();
    case Shape::inverse_conical:
      return 1 - 0.8F * ratio;
    case Shape::tend_flame:
      return 0.5F + 0.5F * flame();
    case Shape::envelope:
      break;
  }
  return envelope_ratio(ratio, crown);
}

bool inside_envelope(const Growth& growth, glm::vec3 point, float margin_m) {
  const Crown& crown = growth.crown;
  point = growth.upright_from_world * point;
  const float ratio = (1 - point.y / growth.size_m) / (1 - crown.base_share);
  const float reach_m = growth.size_m * crown.envelope_width * shape_ratio(Shape::envelope, ratio, crown);
  return glm::length(glm::vec2(point.x, point.z)) < reach_m - margin_m;
}

float declination_deg(glm::vec3 direction) {
  return portable::atan2_deg(glm::length(glm::vec2(direction.x, direction.z)), direction.y);
}

glm::quat raised(glm::quat frame, glm::vec3 direction, float angle_deg) {
  return portable::turn(normalize_or(glm::cross(direction, y_axis), x_axis), angle_deg) * frame;
}

glm::quat turn_between(glm::vec3 from, glm::vec3 to) {
  const float cosine = glm::dot(from, to);
  if (cosine < -0.9999F) return {0, basis_around(from)[0]};
  return glm::normalize(glm::quat(1 + cosine, glm::cross(from, to)));
}

std::vector<Bud> place_buds(const Growth& growth, const Family& family, const Placement& placement, int count,
                            Random random) {
  const auto forks = std::span(growth.skeleton.stems).subspan(family.first_stem, family.stem_count);
  const float length_m = std::ranges::max_element(forks, {}, &Stem::length_m)->length_m;
  const float crown_base_m = forks[0].level == 0 ? growth.crown.base_share * growth.size_m : 0;
  const float bare_m = std::max(crown_base_m, placement.bare_share * length_m);
  if (bare_m >= length_m) return {};

  std::vector<Bud> buds;
  buds.reserve(static_cast<size_t>(count));
  std::vector<Phyllotaxis> begun;
  const auto whorl = static_cast<uint32_t>(placement.whorl);
  const uint32_t nodes = (static_cast<uint32_t>(count) + whorl - 1) / whorl;
  float even = 0;
  for (uint32_t index = 0; index < static_cast<uint32_t>(count); ++index) {
    Bud bud{.random = random.stream(index)};
    const uint32_t node = index / whorl;
    const uint32_t member = index % whorl;
    if (member == 0) even = (static_cast<float>(node) + bud.random.between(0.25F, 0.75F)) / static_cast<float>(nodes);
    bud.ratio = 1 - glm::mix(even, std::sqrt(even), placement.tip_bias);
    bud.offset_m = glm::mix(length_m, bare_m, bud.ratio);
    while (begun.size() < forks.size() && forks[begun.size()].start_m <= bud.offset_m) {
      begun.emplace_back(Random(random.bits()));
    }
    const uint32_t fork = node % static_cast<uint32_t>(begun.size());
    const StemPoint point = forks[fork].point_at(bud.offset_m);
    const float around_deg = member == 0 ? begun[fork].next_deg(placement, bud.random)
                                         : begun[fork].in_whorl_deg(placement, member, bud.random);
    const float down_deg = down_angle_deg(placement, bud);
    bud.stem = family.first_stem + fork;
    bud.position = point.position;
    bud.frame = point.frame * portable::turn(z_axis, around_deg) * portable::turn(x_axis, down_deg);
    // Pruning may have left this fork shorter than the others.
    if (bud.offset_m <= forks[fork].length_m * 1.0001F) buds.push_back(bud);
  }
  return buds;
}

Skeleton grow_skeleton(const Species& species, uint64_t seed) {
  Random random(seed);
  const GrowthPlan plan = apply_controls(species.controls, {species.crown, species.recipe});
  Growth growth{.crown = plan.crown, .size_m = varied_size(random, plan.crown.size_m, plan.crown.size_var_m)};
  for (const Op& op : plan.recipe) {
    std::visit([&](const auto& settings) { apply(settings, named_stream(random, op.name), growth); }, op.settings);
  }
  return std::move(growth.skeleton);
}

}  // namespace forestlod
