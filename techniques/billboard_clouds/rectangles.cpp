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

Cut best_cut(std::span<const Footprint> group) {
  Cut best;
  for (const Footprint& footprint : group) best.whole.add(footprint.box);
  for (const int axis : {0, 1}) {
    Cut cut{best.whole, axis};
    std::array<Box, Cut::strips> strips;
    for (const Footprint& footprint : group) strips[static_cast<size_t>(cut.strip_of(footprint))].add(footprint.box);
    for (cut.strips_before = 1; cut.strips_before < Cut::strips; ++cut.strips_before) {
      std::array<Box, 2> sides;
      for (int strip = 0; const Box& box : strips) sides[strip++ < cut.strips_before ? 0 : 1].add(box);
      cut.saved_m2 = area_of(cut.whole) - area_of(sides[0]) - area_of(sides[1]);
      if (cut.saved_m2 > best.saved_m2) best = cut;
    }
  }
  return best;
}

/// Appends the parts of `group`, which it reorders, and returns their cost. A cut that gains nothing alone may open the
/// way to others that do, so cuts are tried on a promise of a quarter of their cost, and undone if it is not kept.
float split(std::span<Footprint> group, float quad_cost_m2, std::vector<std::span<Footprint>>& parts) {
  const Cut cut = best_cut(group);
  const float whole_m2 = area_of(cut.whole) + quad_cost_m2;
  if (cut.saved_m2 > quad_cost_m2 / 4) {
    const auto is_before = [&](const Footprint& footprint) { return cut.strip_of(footprint) < cut.strips_before; };
    const size_t after = std::ranges::partition(group, is_before).size();
    const size_t parts_before = parts.size();
    const float first_m2 = split(group.first(group.size() - after), quad_cost_m2, parts);
    const float both_m2 = first_m2 + split(group.last(after), quad_cost_m2, parts);
    if (both_m2 < whole_m2) return both_m2;
    parts.resize(parts_before);
  }
  parts.push_back(group);
  return whole_m2;
}

Quad enclose(std::span<const Face> faces, std::span<const uint32_t> chosen, const Plane& plane) {
  std::vector<glm::vec3> points;
  points.reserve(chosen.size() * 4);
  for (const uint32_t face : chosen) {
    for (const glm::vec3 corner : faces[face].corners) points.push_back(plane.project(corner));
  }
  return enclosing_quad(points, plane.normal);
}

}  // namespace

std::vector<Rectangle> fit_rectangles(std::span<const Face> faces, const Plane& plane, float quad_cost_m2) {
  if (faces.empty()) return {};
  std::vector<uint32_t> all(faces.size());
  std::iota(all.begin(), all.end(), 0);
  const Quad whole = enclose(faces, all, plane);

  const glm::mat3 axes(glm::normalize(whole.tangent), glm::normalize(whole.binormal), glm::vec3(0));
  std::vector<Footprint> footprints(faces.size());
  for (const uint32_t face : all) {
    footprints[face].face = face;
    for (const glm::vec3 corner : faces[face].corners) footprints[face].box.add(corner * axes);
  }
  std::vector<std::span<Footprint>> parts;
  split(footprints, quad_cost_m2, parts);
  if (parts.size() == 1) return {{whole, all}};

  std::vector<Rectangle> rectangles;
  for (const std::span<Footprint> part : parts) {
    std::vector<uint32_t> members(part.size());
    std::ranges::transform(part, members.begin(), &Footprint::face);
    rectangles.push_back({enclose(faces, members, plane), members});
  }
  return rectangles;
}

}  // namespace forestlod::billboard_clouds
