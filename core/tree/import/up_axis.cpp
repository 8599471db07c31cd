#include "core/tree/import/up_axis.hpp"

#include "core/tree/import/mesh_tools.hpp"

namespace forestlod {
namespace {

/// A tree stands on the plane through the origin, and spreads to both sides along the others.
bool stands_on_z_plane(const Box& box, glm::dvec3 origin) {
  const glm::vec3 below = -glm::vec3(glm::dvec3(box.low) + origin) / box.size();
  return std::abs(below.z) < 0.05F && below.y > 0.25F && below.y < 0.75F && box.size().z > 0.5F * box.size().y;
}

/// Where a plane cuts the wood.
struct Section {
  Box box;
  float girth = 0;
};

Section section_at(const Model& model, int axis, float level) {
  Section section;
  for (const Surface& surface : model.surfaces) {
    for (size_t triangle = 0; triangle < surface.wood.triangles(); ++triangle) {
      std::array<glm::vec3, 2> ends{};
      size_t crossings = 0;
      for (size_t edge = 0; edge < 3; ++edge) {
        const glm::vec3& a = corner_of(surface.wood, triangle, edge).position;
        const glm::vec3& b = corner_of(surface.wood, triangle, (edge + 1) % 3).position;
        if ((a[axis] < level) != (b[axis] < level))
          section.box.add(ends[crossings++] = glm::mix(a, b, (level - a[axis]) / (b[axis] - a[axis])));
      }
      if (crossings == 2) section.girth += glm::distance(ends[0], ends[1]);
    }
  }
  return section;
}

/// The girth of the wood at this `share` of the way up, were `axis` up, or down where it is `reversed`. 0 unless that
/// wood is one narrow bundle near the middle.
float trunk_girth(const Model& model, const Box& box, int axis, bool reversed, float share) {
  const Section section =
      section_at(model, axis, glm::mix(box.low[axis], box.high[axis], reversed ? 1 - share : share));
  if (section.box.empty()) return 0;
  for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
    const float reach = 0.3F * box.size()[across];
    if (section.box.size()[across] > reach || std::abs(section.box.centre()[across] - box.centre()[across]) > reach)
      return 0;
  }
  return section.girth;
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
  // Another end must have a trunk that is twice as stout as any that is under the tree now. Branches may droop below
  // it.
  float to_beat = 0;
  for (const float share : {0.03F, 0.1F, 0.25F})
    to_beat = std::max(to_beat, 2 * trunk_girth(model, box, 1, false, share));
  // Without one, the tree may have several stems, and a stray branch must not count as a trunk.
  if (to_beat == 0) to_beat = section_at(model, 1, glm::mix(box.low.y, box.high.y, 0.03F)).girth;
  std::optional<UpAxis> best;
  for (const auto& [up, axis, reversed] : candidates) {
    float girth = trunk_girth(model, box, axis, reversed, 0.03F);
    if (girth > to_beat) girth = std::min(girth, trunk_girth(model, box, axis, reversed, 0.1F));
    if (girth <= to_beat) continue;
    to_beat = girth;
    best = up;
  }
  return best;
}

}  // namespace forestlod
