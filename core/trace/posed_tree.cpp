#include "core/trace/posed_tree.hpp"

#include <algorithm>
#include <iterator>

namespace forestlod {

std::vector<Mesh> expand_in_season(const Stand& stand, const glsl::Season& season) {
  glsl::Season latest = season_of(season, stand.crown, stand.trees.front().random);
  for (const Tree& tree : stand.trees)
    latest.drop = std::min(latest.drop, season_of(season, stand.crown, tree.random).drop);
  std::vector<Leaf> leaves;
  for (Leaf leaf : hinged_leaves(stand.prototype, stand.hinges)) {
    leaf.scale *= leaf_size(latest, leaf.order);
    if (leaf.scale != 0) leaves.push_back(leaf);
  }
  return expand_tree(stand.prototype, leaves);
}

std::vector<glm::vec3> positions_in_wind(const Mesh& mesh, const glsl::Crown& crown, const glsl::Gust& gust,
                                         std::span<const glsl::Bend> pose, const TreePose* pushed) {
  std::vector<glm::vec3> positions(mesh.vertices.size());
  for (size_t index = 0; index < positions.size(); ++index) {
    const Vertex& vertex = mesh.vertices[index];
    glm::vec3 position = vertex.position;
    if (!mesh.stalks.empty()) {
      const glm::vec3 from_stalk(mesh.stalks[index]);
      position += flutter(gust, position - from_stalk, from_stalk, vertex.normal);
    }
    positions[index] = pose.empty() ? position : swayed(gust, crown, pose[joint_of_hinge(vertex.joint)], position);
    if (pushed != nullptr) positions[index] += pushed->of(vertex.joint) * position - position;
  }
  return positions;
}

}  // namespace forestlod
