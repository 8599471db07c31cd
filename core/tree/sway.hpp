#pragma once

#include <span>
#include <vector>

#include "core/base/glsl.hpp"
#include "core/tree/prototype.hpp"

// How a prototype moves in the rated wind. Its branches' motion is one pose that all its trees share;
// shaders/common/wind.glsl scales that for each tree, and bends the trunk.

namespace forestlod {

/// The first mode of a round cantilever of the joint's length and radius.
float natural_frequency_hz(const Joint& joint, const Timber& timber);

/// E I, in newton square metres.
float rigidity_of(const Joint& joint, const Timber& timber);

/// How far the rated wind moves the joint's tip, over its length. 0 for a joint with no length.
float flex_of(const Joint& joint, const Timber& timber);

struct Sway {
  struct Branch {
    glm::vec3 origin{0};
    uint32_t parent = 0;
    /// Two axes across the branch. Each is as long as the greatest turn about it, in radians.
    glm::vec3 bob{0};
    glm::vec3 swing{0};
    float frequency_hz = 0;
    float phase = 0;
  };

  /// One for each joint. The trunk's stands still.
  std::vector<Branch> branches;
  float trunk_flex = 0;
  float trunk_hz = 0;
  /// No pose moves a point of the tree farther.
  float reach_m = 0;

  /// Fills a Bend for each joint.
  void pose(double time_s, std::span<glsl::Bend> bends) const;

  static void fields(auto& self, auto& visit) { visit(self.branches, self.trunk_flex, self.trunk_hz, self.reach_m); }
};

Sway sway_of(const Prototype& prototype, const TreeBounds& bounds);

}  // namespace forestlod
