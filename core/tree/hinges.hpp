#pragma once

#include <unordered_map>

#include "core/base/rigid.hpp"
#include "core/tree/prototype.hpp"

// The rig as bodies push it: each stem turns about its joint, and each leaf about its stalk.

namespace forestlod {

/// A hinge's number is its joint, and above these bits 0 for the stem, or 1 and up for each leaf on it.
inline constexpr uint32_t hinge_joint_bits = 16;
inline constexpr size_t max_pushed_joints = size_t{1} << hinge_joint_bits;

inline uint32_t joint_of_hinge(uint32_t hinge) { return hinge & (max_pushed_joints - 1); }
inline uint32_t rank_of_hinge(uint32_t hinge) { return hinge >> hinge_joint_bits; }

struct Hinges {
  Hinges() = default;
  explicit Hinges(const Prototype& prototype);

  bool empty() const { return spheres.empty(); }
  std::span<const uint32_t> leaves_on(uint32_t joint) const {
    return std::span(leaves).subspan(first_leaves[joint], first_leaves[joint + 1] - first_leaves[joint]);
  }
  /// About its stalk, so that it holds the leaf however that turns.
  Sphere sphere_of(const Leaf& leaf) const { return {leaf.position, base_reaches_m[leaf.base] * std::abs(leaf.scale)}; }

  /// The prototype's leaves in the order of their joints, and where each joint's start.
  std::vector<uint32_t> leaves;
  std::vector<uint32_t> first_leaves;
  /// A leaf past the last rank has its stem's hinge.
  std::vector<uint32_t> of_leaves;
  /// Each holds a joint's own wood and leaves.
  std::vector<Sphere> spheres;
  std::vector<float> base_reaches_m;

  static void fields(auto& self, auto& visit) {
    visit(self.leaves, self.first_leaves, self.of_leaves, self.spheres, self.base_reaches_m);
  }
};

/// The prototype's leaves, each naming its hinge in place of its joint. With no hinges they are unchanged.
std::vector<Leaf> hinged_leaves(const Prototype& prototype, const Hinges& hinges);

/// The joint that carries a wood triangle: the outermost of its corners'.
uint32_t joint_of_triangle(const Mesh& wood, size_t triangle);

/// Whether it stands on the ground, so that no other stem carries it. A shrub has several.
inline bool is_rooted(std::span<const Joint> joints, uint32_t joint) {
  return joints[joint].parent == 0 && joints[joint].position.y <= 0.01F * joints[0].length_m;
}

struct Turn {
  /// A joint, or a leaf of the prototype.
  uint32_t index = 0;
  /// A rotation vector, in tree space at rest.
  glm::vec3 angles{0};

  bool operator==(const Turn&) const = default;
};

/// What is not at rest in one tree, in ascending order.
struct Bending {
  std::vector<Turn> joints;
  std::vector<Turn> leaves;

  bool operator==(const Bending&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.joints, self.leaves); }
};

/// For each joint, what takes its stem from rest to where `turns` have it.
std::vector<Rigid> pose_joints(std::span<const Joint> joints, std::span<const Turn> turns);

/// A tree's own pose, in tree space.
struct TreePose {
  TreePose(const Prototype& prototype, const Hinges& hinges, const Bending& bending);

  const Rigid& of(uint32_t hinge) const;

  std::vector<Rigid> joints;
  /// By hinge, of the leaves that have turned on their twigs.
  std::unordered_map<uint32_t, Rigid> leaves;
  /// No point of the tree moves farther.
  float reach_m = 0;
};

}  // namespace forestlod
