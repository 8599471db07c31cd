#include "core/tree/grow/tubes.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

namespace forestlod {
namespace {

constexpr float finest_side_error_m = 0.0015F;
constexpr uint32_t max_sides = 40;

/// How far tubes may stray from the skeleton. A `slack_m` of 0 keeps every stem and every ring.
struct Tolerance {
  float slack_m = 0;

  float side_m() const { return finest_side_error_m + slack_m; }
  float path_m() const { return 7 * slack_m; }
  /// Of a stem's radius times its length.
  float least_area_m2() const { return 36 * slack_m * slack_m; }
};

/// How many rings a segment needs to follow the flare, or a taper that is not straight.
int rings_in_segment(const Stem& stem, float from_m) {
  const float segment_m = stem.segment_m();
  const bool flared = stem.flare > 0 && from_m < stem.length_m / 8;
  const bool rounded = stem.taper > 2 || (stem.taper > 1 && from_m + segment_m > stem.length_m - stem.radius_m);
  if (!flared && !rounded) return 1;
  const float spacing_m = rounded ? stem.radius_m / 3 : stem.length_m / 80;
  return static_cast<int>(std::clamp(std::ceil(segment_m / spacing_m), 1.0F, 16.0F));
}

Tube all_rings(const Stem& stem, float min_radius_m) {
  Tube rings;
  rings.reserve(stem.points.size() + 1);
  const auto add = [&](float offset_m) {
    rings.push_back({stem.point_at(offset_m).position, std::max(stem.radius_at(offset_m), min_radius_m), offset_m});
  };
  for (size_t segment = 0; segment + 1 < stem.points.size(); ++segment) {
    const float from_m = stem.start_m + static_cast<float>(segment) * stem.segment_m();
    const int count = rings_in_segment(stem, from_m);
    for (int ring = 0; ring < count; ++ring) {
      add(from_m + stem.segment_m() * static_cast<float>(ring) / static_cast<float>(count));
    }
  }
  add(stem.length_m);
  return rings;
}

Ring ring_between(const Ring& from, const Ring& to, float offset_m) {
  const float along = (offset_m - from.offset_m) / (to.offset_m - from.offset_m);
  return {glm::mix(from.centre, to.centre, along), glm::mix(from.radius_m, to.radius_m, along), offset_m};
}

/// Appends the rings after the first that Douglas and Peucker's method keeps. A wrong radius shows more than a bend.
void keep_rings(std::span<const Ring> rings, float tolerance_m, Tube& kept) {
  size_t worst = 0;
  float worst_error_m = tolerance_m;
  for (size_t index = 1; index + 1 < rings.size(); ++index) {
    const Ring& ring = rings[index];
    const Ring straight = ring_between(rings.front(), rings.back(), ring.offset_m);
    const float error_m = glm::distance(ring.centre, straight.centre) + 4 * std::abs(ring.radius_m - straight.radius_m);
    if (error_m >= worst_error_m) {
      worst = index;
      worst_error_m = error_m;
    }
  }
  if (worst == 0) return kept.push_back(rings.back());
  keep_rings(rings.first(worst + 1), tolerance_m, kept);
  keep_rings(rings.subspan(worst), tolerance_m, kept);
}

glm::vec3 centre_at(const Tube& tube, float offset_m) {
  const auto after = std::ranges::upper_bound(tube.begin() + 1, tube.end() - 1, offset_m, {}, &Ring::offset_m);
  return ring_between(after[-1], *after, offset_m).centre;
}

/// A polygon of n sides strays from its circle by about r (pi / n)^2 / 2.
uint32_t sides_for(float radius_m, Tolerance tolerance) {
  const float sides = std::ceil(pi * std::sqrt(radius_m / (2 * tolerance.side_m())));
  return static_cast<uint32_t>(std::clamp(sides, 3.0F, static_cast<float>(max_sides)));
}

Tube plan_tube(const Stem& stem, float min_radius_m, Tolerance tolerance) {
  const Tube rings = all_rings(stem, min_radius_m);
  Tube tube{rings.front()};
  keep_rings(rings, tolerance.path_m(), tube);
  for (Ring& ring : tube) ring.sides = sides_for(ring.radius_m, tolerance);
  const Ring end = tube.back();
  if (end.radius_m > min_radius_m + 2 * tolerance.side_m()) {
    // A blunt end gets a low cap; a thin one runs to a point.
    const glm::vec3 heading = stem.points.back().frame * glm::vec3(0, 0, 1);
    tube.push_back({end.centre + heading * (end.radius_m / 2), end.radius_m, end.offset_m + end.radius_m / 2});
  }
  tube.back().sides = 0;
  return tube;
}

/// Nothing when the tubes would pass `max_triangles`.
std::optional<std::vector<Tube>> plan_within(const Skeleton& skeleton, float min_radius_m, Tolerance tolerance,
                                             size_t max_triangles) {
  std::vector<Tube> tubes(skeleton.stems.size());
  size_t triangles = 0;
  for (size_t index = 0; index < tubes.size(); ++index) {
    const Stem& stem = skeleton.stems[index];
    const Tube& parent = tubes[stem.parent];
    const bool trunk = index == 0;
    if (!trunk && parent.empty()) continue;
    const float area_m2 = std::max(stem.radius_at(stem.start_m), min_radius_m) * (stem.length_m - stem.start_m);
    if (!trunk && area_m2 < tolerance.least_area_m2()) continue;

    Tube tube = plan_tube(stem, min_radius_m, tolerance);
    if (trunk) {
      // It goes on into the ground, so that no gap shows on a slope.
      const Ring foot = tube.front();
      tube.insert(tube.begin(), {{0, -foot.radius_m / 2, 0}, foot.radius_m, -foot.radius_m / 2, foot.sides});
    } else {
      // The parent may have lost the bend that this stem grew from.
      tube.front().centre = centre_at(parent, stem.parent_offset_m);
    }
    for (size_t ring = 1; ring < tube.size(); ++ring) triangles += tube[ring - 1].sides + tube[ring].sides;
    if (triangles > max_triangles) return std::nullopt;
    tubes[index] = std::move(tube);
  }
  return tubes;
}

}  // namespace

std::vector<Tube> plan_tubes(const Skeleton& skeleton, float min_radius_m, size_t max_triangles) {
  const auto plan = [&](float slack_m) { return plan_within(skeleton, min_radius_m, {slack_m}, max_triangles); };
  auto best = plan(0);
  if (best) return *std::move(best);

  // The loosest plan is a three-sided trunk of at most 15 triangles, which every budget allows.
  float too_tight_m = 1e-5F;
  float loose_m = 1e5F;
  best = plan(loose_m);
  for (int step = 0; step < 12; ++step) {
    const float slack_m = std::sqrt(too_tight_m * loose_m);
    auto tubes = plan(slack_m);
    (tubes ? loose_m : too_tight_m) = slack_m;
    if (tubes) best = std::move(tubes);
  }
  return std::move(best).value();
}

}  // namespace forestlod
