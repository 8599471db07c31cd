#include "techniques/billboard_clouds/rectangles.hpp"

#include <algorithm>
#include <numeric>

namespace forestlod::billboard_clouds {
namespace {

/// A face's box on the plane, with z unused.
struct Footprint {
  Box box;
  uint32_t face;
};

float area_of(const Box& box) { return box.empty() ? 0 : box.size().x * box.size().y; }

/// Cuts a group between two of its equal strips along one axis.
struct Cut {
  static constexpr int strips = 16;

  Box whole;
  int axis = 0;
  int strips_before = 0;
  float saved_m2 = 0;

  int strip_of(const Footprint& footprint) const {
    const float share = (footprint.box.centre() - whole.low)[axis] / std::max(whole.size()[axis], 1e-12F);
    return std::clamp(static_cast<int>(share * strips), 0, strips - 1);
  }
};

Cut best_cut(std::span<const Footprint> group, bool only_at_gaps) {
  Cut best;
  for (const Footprint& footprint : group) best.whole.add(footprint.box);
  for (const int axis : {0, 1}) {
    Cut cut{best.whole, axis};
    std::array<Box, Cut::strips> strips;
    for (const Footprint& footprint : group) strips[static_cast<size_t>(cut.strip_of(footprint))].add(footprint.box);
    for (cut.strips_before = 1; cut.strips_before < Cut::strips; ++cut.strips_before) {
      std::array<Box, 2> sides;
      for (int strip = 0; const Box& box : strips) sides[strip++ < cut.strips_before ? 0 : 1].add(box);
      if (only_at_gaps && sides[0].high[axis] >= sides[1].low[axis]) continue;
      cut.saved_m2 = area_of(cut.whole) - area_of(sides[0]) - area_of(sides[1]);
      if (cut.saved_m2 > best.saved_m2) best = cut;
    }
  }
  return best;
}

/// Appends the parts of `group`, which it reorders, and returns their cost. A cut that gains nothing alone may open the
/// way to others that do, so cuts are tried on a promise of a quarter of their cost, and undone if it is not kept.
float split(std::span<Footprint> group, const RectangleFit& fit, std::vector<std::span<Footprint>>& parts) {
  const Cut cut = best_cut(group, fit.only_at_gaps);
  const float whole_m2 = area_of(cut.whole) + fit.quad_cost_m2;
  if (cut.saved_m2 > fit.quad_cost_m2 / 4) {
    const auto is_before = [&](const Footprint& footprint) { return cut.strip_of(footprint) < cut.strips_before; };
    const size_t after = std::ranges::partition(group, is_before).size();
    const size_t parts_before = parts.size();
    const float first_m2 = split(group.first(group.size() - after), fit, parts);
    const float both_m2 = first_m2 + split(group.last(after), fit, parts);
    if (both_m2 < whole_m2) return both_m2;
    parts.resize(parts_before);
  }
  parts.push_back(group);
  return whole_m2;
}

/// Positive where the path turns left at `b`.
double turn(glm::dvec2 a, glm::dvec2 b, glm::dvec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// Andrew's monotone chain, anticlockwise. `points` are not empty.
std::vector<glm::vec2> convex_hull(std::vector<glm::vec2> points) {
  // Most points lie inside the four outermost, and need no sorting.
  const auto [left, right] = std::ranges::minmax(points, {}, [](glm::vec2 point) { return point.x; });
  const auto [low, high] = std::ranges::minmax(points, {}, [](glm::vec2 point) { return point.y; });
  std::erase_if(points, [&](glm::vec2 point) {
    return turn(left, low, point) > 0 && turn(low, right, point) > 0 && turn(right, high, point) > 0 &&
           turn(high, left, point) > 0;
  });
  std::ranges::sort(points, {}, [](glm::vec2 point) { return std::pair(point.x, point.y); });
  std::vector<glm::vec2> hull;
  for (int side = 0; side < 2; ++side) {
    const size_t first = hull.size();
    for (const glm::vec2 point : points) {
      while (hull.size() >= first + 2 && turn(hull[hull.size() - 2], hull.back(), point) <= 0) hull.pop_back();
      hull.push_back(point);
    }
    std::ranges::reverse(points);
  }
  return hull;
}

/// The least-area rectangle has a side along an edge of the hull (Freeman and Shapira 1975).
Quad enclose(std::span<const Face> faces, std::span<const uint32_t> chosen, const Plane& plane, float floor_m) {
  const glm::mat3 axes = basis_around(plane.normal);
  const glm::vec3 origin = plane.project(faces[chosen.front()].corners[0]);
  std::vector<glm::vec2> points;
  points.reserve(chosen.size() * 4);
  for (const uint32_t face : chosen) {
    for (const glm::vec3 corner : faces[face].corners) points.emplace_back((corner - origin) * axes);
  }
  const std::vector<glm::vec2> hull = convex_hull(std::move(points));
  const auto with_side_along = [&](glm::vec2 direction) {
    const glm::vec3 along = normalize_or({direction, 0}, {1, 0, 0});
    const glm::mat3 turned(along, {-along.y, along.x, 0}, {0, 0, 1});
    Box box;
    for (const glm::vec2 point : hull) box.add(glm::vec3(point, 0) * turned);
    const glm::vec3 half = glm::max(box.size() / 2.0F, 1e-6F);
    const glm::mat3 sides = axes * turned;
    return Quad{origin + sides * box.centre(), sides[0] * half.x, sides[1] * half.y};
  };
  const auto size_of = [](const Quad& quad) { return glm::length(quad.tangent) * glm::length(quad.binormal); };
  Quad best = with_side_along(glm::cross({0, 1, 0}, plane.normal) * axes);
  for (size_t edge = 0; edge + 1 < hull.size(); ++edge) {
    const Quad quad = with_side_along(hull[edge + 1] - hull[edge]);
    const float lowest_m = quad.centre.y - std::abs(quad.tangent.y) - std::abs(quad.binormal.y);
    if (size_of(quad) < size_of(best) && lowest_m >= floor_m) best = quad;
  }
  return best;
}

}  // namespace

std::vector<Rectangle> fit_rectangles(std::span<const Face> faces, const Plane& plane, const RectangleFit& fit) {
  if (faces.empty()) return {};
  std::vector<uint32_t> all(faces.size());
  std::iota(all.begin(), all.end(), 0);
  const Quad whole = enclose(faces, all, plane, fit.floor_m);

  const glm::mat3 axes(glm::normalize(whole.tangent), glm::normalize(whole.binormal), glm::vec3(0));
  std::vector<Footprint> footprints(faces.size());
  for (const uint32_t face : all) {
    footprints[face].face = face;
    for (const glm::vec3 corner : faces[face].corners) footprints[face].box.add(corner * axes);
  }
  std::vector<std::span<Footprint>> parts;
  split(footprints, fit, parts);
  if (parts.size() == 1) return {{whole, all}};

  std::vector<Rectangle> rectangles;
  for (const std::span<Footprint> part : parts) {
    std::vector<uint32_t> members(part.size());
    std::ranges::transform(part, members.begin(), &Footprint::face);
    rectangles.push_back({enclose(faces, members, plane, fit.floor_m), members});
  }
  return rectangles;
}

}  // namespace forestlod::billboard_clouds
