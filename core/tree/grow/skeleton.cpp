#include "core/tree/grow/skeleton.hpp"

#include "core/tree/portable_math.hpp"

namespace forestlod {
namespace {

/// The paper's section 4.4: a cone up to a taper of 1, a rounded end up to 2, and then bulges all along.
float tapered_radius(const Stem& stem, float offset_m) {
  const float radius = stem.radius_m * std::max(1 - cone_taper(stem.taper) * offset_m / stem.length_m, 0.0F);
  if (stem.taper <= 1 || radius == 0) return radius;

  const float from_tip = std::max(stem.length_m - offset_m, 0.0F);
  if (stem.taper < 2 && from_tip >= radius) return radius;
  const float depth = stem.taper < 2 || from_tip < radius ? 1 : stem.taper - 2;
  const float from_waist = std::abs(from_tip - 2 * radius * std::floor(from_tip / (2 * radius) + 0.5F));
  const float ball = std::sqrt(std::max(from_waist * (2 * radius - from_waist), 0.0F));
  return glm::mix(radius, ball, depth);
}

}  // namespace

StemPoint Stem::point_at(float offset_m) const {
  const float place = std::max((offset_m - start_m) / segment_m(), 0.0F);
  const size_t segment = std::min(static_cast<size_t>(place), points.size() - 2);
  const float along = std::min(place - static_cast<float>(segment), 1.0F);
  const StemPoint& from = points[segment];
  const StemPoint& to = points[segment + 1];
  return {glm::mix(from.position, to.position, along), from.frame, glm::mix(from.girth, to.girth, along)};
}

float Stem::radius_at(float offset_m) const {
  const float nearness = 1 - 8 * offset_m / length_m;
  const float flared = flare > 0 && nearness > 0 ? 1 + flare * (portable::pow(100, nearness) - 1) / 100 : 1;
  return tapered_radius(*this, offset_m) * flared * point_at(offset_m).girth;
}

std::vector<uint32_t> Skeleton::stems_per_level() const {
  std::vector<uint32_t> counts;
  for (const Stem& stem : stems) {
    if (stem.level >= counts.size()) counts.resize(stem.level + 1);
    ++counts[stem.level];
  }
  return counts;
}

}  // namespace forestlod
