#include "techniques/broadleaf/following.hpp"

namespace forestlod::broadleaf {

std::vector<glm::vec4> follow_leaves(const LodForest& forest, const Hinges& hinges, const TreePose& pose) {
  std::vector<glm::vec4> follows(forest.nodes.size(), glm::vec4(0));
  std::vector<glm::vec4> strays;
  // Children come after their parents.
  for (size_t index = follows.size(); index-- > 0;) {
    const Node node = forest.node(index);
    const Rigid& own = pose.joints[node.joint];
    strays.assign(node.child_count, glm::vec4(0));
    glm::vec3 mean(0);
    for (uint32_t child = node.first_child; glm::vec4& stray : strays) {
      const bool is_leaf = node.height == 1;
      const Node below = is_leaf ? Node() : forest.node(child);
      const Rigid& theirs = pose.of(is_leaf ? hinges.of_leaves[forest.references.sources[child]] : below.joint);
      if (!is_leaf) stray = follows[child];
      if (theirs != own) {
        const Sphere sphere = is_leaf ? forest.references.sphere_of(child) : Sphere{below.centre, below.radius};
        stray += glm::vec4(theirs * sphere.centre - own * sphere.centre,
                           chord_between(theirs.turn, own.turn) * sphere.radius);
      }
      mean += glm::vec3(stray) / static_cast<float>(node.child_count);
      ++child;
    }
    float farthest_m = 0;
    for (const glm::vec4 stray : strays)
      farthest_m = std::max(farthest_m, glm::distance(glm::vec3(stray), mean) + stray.w);
    follows[index] = {mean, farthest_m};
  }
  return follows;
}

}  // namespace forestlod::broadleaf
