#include "core/tree/hinges.hpp"

#include <algorithm>
#include <numeric>

namespace forestlod {

Hinges::Hinges(const Prototype& prototype)
    : leaves(prototype.leaves.size()), first_leaves(prototype.joints.size() + 1), of_leaves(leaves.size()) {
  for (const Mesh& base : prototype.base_leaves) {
    float& reach_m = base_reaches_m.emplace_back(0);
    for (const Vertex& vertex : base.vertices) reach_m = std::max(reach_m, glm::length(vertex.position));
  }
  std::vector<Box> boxes(prototype.joints.size());
  for (size_t joint = 0; joint < boxes.size(); ++joint) boxes[joint].add(prototype.joints[joint].position);
  for (const Mesh& mesh : prototype.wood) {
    for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
      const Vertex& vertex = mesh.vertices[mesh.indices[corner]];
      for (const uint32_t joint : {vertex.joint, joint_of_triangle(mesh, corner / 3)})
        boxes[joint].add(vertex.position);
    }
  }
  for (size_t index = 0; const Leaf& leaf : prototype.leaves) {
    boxes[leaf.joint].add(sphere_of(leaf));
    const uint32_t rank = ++first_leaves[leaf.joint + 1];
    of_leaves[index++] = leaf.joint | (rank < max_pushed_joints ? rank << hinge_joint_bits : 0);
  }
  std::partial_sum(first_leaves.begin(), first_leaves.end(), first_leaves.begin());
  std::vector<uint32_t> next = first_leaves;
  for (uint32_t index = 0; index < leaves.size(); ++index) leaves[next[prototype.leaves[index].joint]++] = index;
  for (const Box& box : boxes) spheres.push_back({box.centre(), glm::length(box.size()) / 2});
}

std::vector<Leaf> hinged_leaves(const Prototype& prototype, const Hinges& hinges) {
  std::vector<Leaf> leaves = prototype.leaves;
  for (size_t index = 0; index < hinges.of_leaves.size(); ++index) leaves[index].joint = hinges.of_leaves[index];
  return leaves;
}

uint32_t joint_of_triangle(const Mesh& wood, size_t triangle) {
  const auto joint = [&](size_t corner) { return wood.vertices[wood.indices[3 * triangle + corner]].joint; };
  return std::max({joint(0), joint(1), joint(2)});
}

std::vector<Rigid> pose_joints(std::span<const Joint> joints, std::span<const Turn> turns) {
  std::vector<Rigid> posed(joints.size());
  for (uint32_t joint = turns.empty() ? ~0U : turns[0].index; joint < joints.size(); ++joint) {
    if (!is_rooted(joints, joint)) posed[joint] = posed[joints[joint].parent];
    if (turns.empty() || turns[0].index != joint) continue;
    posed[joint] = posed[joint] * Rigid::about(joints[joint].position, turn_by(turns[0].angles));
    turns = turns.subspan(1);
  }
  return posed;
}

TreePose::TreePose(const Prototype& prototype, const Hinges& hinges, const Bending& bending)
    : joints(pose_joints(prototype.joints, bending.joints)) {
  for (size_t joint = 0; joint < joints.size(); ++joint) {
    reach_m = std::max(reach_m, farthest_apart_m(joints[joint], {}, hinges.spheres[joint]));
  }
  float own_reach_m = 0;
  leaves.reserve(bending.leaves.size());
  for (const auto& [index, angles] : bending.leaves) {
    const Leaf& leaf = prototype.leaves[index];
    leaves[hinges.of_leaves[index]] = joints[leaf.joint] * Rigid::about(leaf.position, turn_by(angles));
    own_reach_m = std::max(own_reach_m, hinges.sphere_of(leaf).radius * glm::length(angles));
  }
  reach_m += own_reach_m;
}

const Rigid& TreePose::of(uint32_t hinge) const {
  const auto own = rank_of_hinge(hinge) == 0 ? leaves.end() : leaves.find(hinge);
  return own != leaves.end() ? own->second : joints[joint_of_hinge(hinge)];
}

}  // namespace forestlod
