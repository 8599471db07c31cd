#include "tests/touch/fixtures.hpp"

#include <fmt/format.h>

#include "core/scene/bodies/figure.hpp"

namespace forestlod {
namespace {

float distance_m(const Capsule& capsule, glm::vec3 point) {
  const glm::vec3 axis = capsule.to - capsule.from;
  const float along = std::clamp(glm::dot(point - capsule.from, axis) / (glm::dot(axis, axis) + 1e-12F), 0.0F, 1.0F);
  return glm::distance(point, capsule.from + axis * along) - std::lerp(capsule.from_radius, capsule.to_radius, along);
}

std::vector<Capsule> capsules_in_world(const Body& body, const Stir& stir) {
  std::vector<Capsule> capsules = body.shape == BodyShape::figure ? figure_capsules() : std::vector{ball_capsule()};
  for (Capsule& capsule : capsules) {
    const Rigid& limb = stir.limbs[body.first_limb + capsule.limb];
    capsule = {limb * (capsule.from * body.height_m), limb * (capsule.to * body.height_m),
               capsule.from_radius * body.height_m, capsule.to_radius * body.height_m};
  }
  return capsules;
}

TreePose pose_of(const Scene& scene, uint32_t stand, uint32_t tree, std::span<const BentTree> trees) {
  const auto bent =
      std::ranges::find_if(trees, [&](const BentTree& own) { return own.stand == stand && own.tree == tree; });
  return {scene.stands[stand].prototype, scene.stands[stand].hinges, bent != trees.end() ? bent->bending : Bending()};
}

bool is_cut(const Mesh& base, const auto& to_world, const Capsule& capsule) {
  for (size_t corner = 0; corner < base.indices.size(); ++corner) {
    const glm::vec3 own = base.vertices[base.indices[corner]].position;
    const glm::vec3 next = base.vertices[base.indices[corner / 3 * 3 + (corner + 1) % 3]].position;
    if (distance_m(capsule, to_world(own)) < 0 || distance_m(capsule, to_world((own + next) / 2.0F)) < 0) return true;
  }
  return false;
}

}  // namespace

Scene scene_with_body(std::string_view trees, std::string_view body) {
  return scene_from_json(fmt::format(R"({{"trees": [{}], "bodies": [{}]}})", trees, body));
}

std::string walker(float reach_m, float z_m) {
  return fmt::format(R"({{"path": [{{"time_s": 0, "at": [-{0}, {1}]}}, {{"time_s": {2}, "at": [{0}, {1}]}}]}})",
                     reach_m, z_m, 2 * reach_m / 1.2F);
}

size_t leaves_in_body(const Scene& scene, const Stir& stir, bool bent) {
  const std::vector<Capsule> capsules = capsules_in_world(scene.bodies.all[0], stir);
  const Sphere body{capsules[0].from, scene.bodies.all[0].height_m};
  size_t cut = 0;
  for (uint32_t index = 0; const Stand& stand : scene.stands) {
    for (uint32_t number = 0; const Tree& tree : stand.trees) {
      const TreePose pose = pose_of(scene, index, number++, bent ? stir.trees : std::span<const BentTree>());
      for (const Leaf& leaf : hinged_leaves(stand.prototype, stand.hinges)) {
        const auto in_world = [&](glm::vec3 point) { return to_world(tree, pose.of(leaf.joint) * leaf.place(point)); };
        const glm::vec3 stalk = in_world(glm::vec3(0));
        const float length_m = stand.hinges.sphere_of(leaf).radius * tree.scale;
        if (glm::distance(stalk, body.centre) > body.radius + length_m) continue;
        cut += std::ranges::any_of(capsules, [&](const Capsule& capsule) {
          return distance_m(capsule, stalk) < length_m &&
                 is_cut(stand.prototype.base_leaves[leaf.base], in_world, capsule);
        });
      }
    }
    ++index;
  }
  return cut;
}

float farthest_moved_m(const Scene& scene, const Stir& stir) {
  float farthest_m = 0;
  for (const BentTree& bent : stir.trees) {
    const Stand& stand = scene.stands[bent.stand];
    const TreePose pose(stand.prototype, stand.hinges, bent.bending);
    for (const Mesh& mesh : expand_tree(stand.prototype, hinged_leaves(stand.prototype, stand.hinges))) {
      for (const Vertex& vertex : mesh.vertices)
        farthest_m = std::max(farthest_m, glm::distance(pose.of(vertex.joint) * vertex.position, vertex.position));
    }
  }
  return farthest_m;
}

Crossing cross(const Scene& scene, double lasts_s) {
  Simulation simulation(scene);
  Crossing crossing;
  for (int tenth = 0; tenth <= lasts_s * 10; ++tenth) {
    simulation.advance_to(tenth / 10.0, scene.environment);
    const Stir stir = simulation.stir();
    const size_t without = leaves_in_body(scene, stir, false);
    crossing.cut += stir.trees.empty() ? without : leaves_in_body(scene, stir, true);
    crossing.cut_without += without;
    if (!stir.trees.empty()) crossing.last_moving_s = tenth / 10.0;
    if (without > 0) crossing.last_touch_s = tenth / 10.0;
  }
  return crossing;
}

}  // namespace forestlod
