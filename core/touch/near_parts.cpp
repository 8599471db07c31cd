#include "core/touch/near_parts.hpp"

#include <algorithm>

namespace forestlod {
namespace {

constexpr float stem_stretch_m = 0.06F;

class Gatherer {
 public:
  Gatherer(const TreeInWeather& shown, std::span<const Box> boxes, PartShapes& shapes, NearParts& parts)
      : shown_(shown), prototype_(shown.stand.prototype), boxes_(boxes), shapes_(shapes), parts_(parts) {
    for (const Box& box : boxes) all_.add(box);
  }

  void add_joint(uint32_t joint) {
    const Sphere& own = shown_.stand.hinges.spheres[joint];
    const Rigid pose = shown_.moving.pose_of({joint});
    // The wind also turns a stem a little about where it has moved the middle.
    const glm::vec3 blown = blown_at(joint, own.centre);
    if (!is_near(pose * own.centre + blown, own.radius * (shown_.bends.empty() ? 1 : 1.25F))) return;
    if (RTCScene wood = shapes_.stem(joint)) {
      const glm::vec3 toward = to_tree(shown_.tree, all_.centre()) - own.centre;
      const glm::vec3 nearest = own.centre + toward * std::min(own.radius / (glm::length(toward) + 1e-9F), 1.0F);
      add({{joint}, blown_at(joint, nearest)}, wood, pose, 1, prototype_.joints[joint].position, stem_stretch_m);
    }
    for (const uint32_t leaf : shown_.stand.hinges.leaves_on(joint)) add_leaf(leaf, pose);
  }

 private:
  glm::vec3 blown_at(uint32_t joint, glm::vec3 point) const {
    return shown_.bends.empty() ? glm::vec3(0)
                                : swayed(shown_.gust, shown_.stand.crown, shown_.bends[joint], point) - point;
  }

  /// In tree space.
  bool is_near(glm::vec3 centre, float radius) const {
    const Sphere sphere{to_world(shown_.tree, centre), radius * shown_.tree.scale};
    return touches(all_, sphere) && std::ranges::any_of(boxes_, [&](const Box& box) { return touches(box, sphere); });
  }

  void add_leaf(uint32_t index, const Rigid& stem_pose) {
    const Leaf& leaf = prototype_.leaves[index];
    const float size = leaf_size(shown_.season, leaf.order);
    const float length_m = shown_.stand.hinges.sphere_of(leaf).radius * size;
    const glm::vec3 blown = blown_at(leaf.joint, leaf.position);
    if (length_m == 0 || !is_near(stem_pose * leaf.position + blown, length_m)) return;
    const PartId id{leaf.joint, index};
    add({id, blown}, shapes_.base_leaf(leaf.base), shown_.moving.pose_of(id) * Rigid{leaf.rotation, leaf.position},
        leaf.scale * size, glm::vec3(0), std::max(length_m * shown_.tree.scale / 2.9F, 0.01F));
  }

  /// The shape is scaled, then posed. `pivot` is in its own space.
  void add(const PartSource& source, RTCScene shape, const Rigid& pose, float scale, glm::vec3 pivot, float stretch_m) {
    const Tree& tree = shown_.tree;
    const glm::mat3 axes = glm::mat3_cast(pose.turn) * (scale * tree.scale);
    const glm::mat4x3 placed{turn_to_world(tree, axes[0]), turn_to_world(tree, axes[1]), turn_to_world(tree, axes[2]),
                             to_world(tree, pose.shift + source.blown)};
    parts_.placed.push_back({shape, placed, placed * glm::vec4(pivot, 1), stretch_m});
    parts_.sources.push_back(source);
  }

  const TreeInWeather& shown_;
  const Prototype& prototype_;
  std::span<const Box> boxes_;
  Box all_;
  PartShapes& shapes_;
  NearParts& parts_;
};

}  // namespace

void add_near_parts(const TreeInWeather& shown, std::span<const Box> boxes, PartShapes& shapes, NearParts& parts) {
  Gatherer gatherer(shown, boxes, shapes, parts);
  for (uint32_t joint = 0; joint < shown.stand.prototype.joints.size(); ++joint) gatherer.add_joint(joint);
}

}  // namespace forestlod
