#include "core/tree/import/up_axis.hpp"

#include <map>

#include "core/base/disjoint_sets.hpp"
#include "core/tree/import/mesh_tools.hpp"

namespace forestlod {
namespace {

/// A tree stands on the plane through the origin, and spreads to both sides along the others.
bool stands_on_z_plane(const Box& box, glm::dvec3 origin) {
  const glm::vec3 below = -glm::vec3(glm::dvec3(box.low) + origin) / box.size();
  return std::abs(below.z) < 0.05F && below.y > 0.25F && below.y < 0.75F && box.size().z > 0.5F * box.size().y;
}

/// The box about each outline in which a plane cuts the wood.
std::vector<Box> outlines_at(const Model& model, int axis, float level) {
  std::vector<glm::vec3> ends;
  for (const Surface& surface : model.surfaces) {
    for (size_t triangle = 0; triangle < surface.wood.triangles(); ++triangle) {
      for (size_t edge = 0; edge < 3; ++edge) {
        const glm::vec3& a = corner_of(surface.wood, triangle, edge).position;
        const glm::vec3& b = corner_of(surface.wood, triangle, (edge + 1) % 3).position;
        if ((a[axis] < level) == (b[axis] < level)) continue;
        // The triangles on both sides of an edge must come to the very same point.
        const auto [low, high] = a[axis] < level ? std::pair(a, b) : std::pair(b, a);
        ends.push_back(glm::mix(low, high, (level - low[axis]) / (high[axis] - low[axis])));
      }
    }
  }
  DisjointSets sets(ends.size());
  std::map<std::array<float, 3>, uint32_t> first_at;
  for (uint32_t end = 0; end < ends.size(); ++end) {
    // A triangle that is cut gives two ends.
    sets.join(end, end ^ 1U);
    sets.join(end, first_at.try_emplace({ends[end].x, ends[end].y, ends[end].z}, end).first->second);
  }
  const Labels labels = sets.labels();
  std::vector<Box> outlines(labels.count);
  for (size_t end = 0; end < ends.size(); ++end) outlines[labels.of[end]].add(ends[end]);
  return outlines;
}

/// The thickness of the stoutest stem that crosses this `share` of the way along `axis`. What is a third as wide as the
/// whole tree is no stem.
float stoutest_stem(const Model& model, const Box& box, int axis, float share) {
  const auto across = [&](glm::vec3 size) { return glm::vec2(size[(axis + 1) % 3], size[(axis + 2) % 3]); };
  float stoutest = 0;
  for (const Box& outline : outlines_at(model, axis, glm::mix(box.low[axis], box.high[axis], share))) {
    const glm::vec2 size = across(outline.size());
    if (glm::all(glm::lessThan(3.0F * size, across(box.size()))))
      stoutest = std::max(stoutest, std::min(size.x, size.y));
  }
  return stoutest;
}

}  // namespace

std::optional<UpAxis> find_other_up_axis(const Model& model, const Box& box) {
  struct Candidate {
    UpAxis up;
    int axis;
    bool reversed;
  };
  static const std::array<Candidate, 5> candidates{{{{"Z", {1, 0, 0, 0, 0, -1, 0, 1, 0}}, 2, false},
                                                    {{"-Z", {1, 0, 0, 0, 0, 1, 0, -1, 0}}, 2, true},
                                                    {{"X", {0, 1, 0, -1, 0, 0, 0, 0, 1}}, 0, false},
                                                    {{"-X", {0, -1, 0, 1, 0, 0, 0, 0, 1}}, 0, true},
                                                    {{"-Y", {1, 0, 0, 0, -1, 0, 0, 0, -1}}, 1, true}}};
  if (stands_on_z_plane(box, model.origin)) return candidates[0].up;
  // Roots, a mound or drooping branches may lie under the trunk.
  float to_beat = 0;
  for (const float share : {0.03F, 0.1F}) to_beat = std::max(to_beat, 2 * stoutest_stem(model, box, 1, share));
  std::optional<UpAxis> best;
  for (const Candidate& candidate : candidates) {
    const auto stem_at = [&](float share) {
      return stoutest_stem(model, box, candidate.axis, candidate.reversed ? 1 - share : share);
    };
    // A snag is too narrow to have a stem, and must not stand on a stub.
    if (box.size()[candidate.axis] < 0.4F * box.size().y) continue;
    const float foot = stem_at(0.03F);
    if (foot <= to_beat) continue;
    // A trunk goes on, and does not widen as it does, as a tip or a twig would.
    const float above = stem_at(0.1F);
    if (above < foot / 3 || above > 1.2F * foot || stem_at(0.5F) > 1.2F * foot) continue;
    to_beat = foot;
    best = candidate.up;
  }
  return best;
}

}  // namespace forestlod
