#pragma once

#include <vector>

#include "core/base/digest.hpp"
#include "core/base/glsl.hpp"
#include "core/tree/hinges.hpp"
#include "core/tree/joints.hpp"
#include "core/tree/sway.hpp"

namespace forestlod {

/// A prototype, and the trees that are copies of it.
struct Stand {
  Stand() = default;
  /// Cuts the joints down to `most_joints`, and gives the leaves their order.
  explicit Stand(Prototype source, size_t most_joints = max_joints);

  /// In the world, in still air.
  Sphere sphere_of(const Tree& tree) const {
    return {to_world(tree, bounds.sphere.centre), bounds.sphere.radius * tree.scale};
  }
  /// The farthest that `wind` can move any point of a tree of scale 1.
  float sway_reach_m(const glsl::Wind& wind) const { return glsl::sway_reach_m(wind, crown); }

  Prototype prototype;
  /// A model's own coarser LODs, finest first. They are shaded like the prototype, and name its joints.
  std::vector<Prototype> authored_levels;
  /// Of the prototype and its levels: the cache key for all that is built from it.
  Digest digest;
  TreeBounds bounds;
  Sway sway;
  glsl::Crown crown{};
  /// Empty in a scene with no bodies.
  Hinges hinges;
  std::vector<Tree> trees;
  /// This prototype's share of the time that it took when it was made. 0 for a model.
  double grow_s = 0;
  double paint_s = 0;

  static void fields(auto& self, auto& visit) {
    visit(self.prototype, self.authored_levels, self.digest, self.bounds, self.sway, self.crown, self.hinges,
          self.trees, self.grow_s, self.paint_s);
  }
};

/// A tree at its prototype's own size and colour.
Tree upright_tree(glm::vec3 position, float yaw_rad = 0);

}  // namespace forestlod
