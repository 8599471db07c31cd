#include "core/tree/joints.hpp"

#include <algorithm>
#include <numeric>

#include "core/tree/sway.hpp"

namespace forestlod {
namespace {

void for_each_joint_name(Prototype& prototype, auto visit) {
  for (Mesh& mesh : prototype.wood) {
    for (Vertex& vertex : mesh.vertices) visit(vertex.joint);
  }
  for (Leaf& leaf : prototype.leaves) visit(leaf.joint);
}

/// No joint's is below a child's, so the highest ones hold together. A stem that was not meshed scores nothing.
std::vector<float> tip_motions_m(Prototype& prototype) {
  std::vector<uint8_t> used(prototype.joints.size());
  for_each_joint_name(prototype, [&](uint32_t joint) { used[joint] = 1; });
  std::vector<float> motions_m(used.size());
  for (size_t index = used.size(); index-- > 0;) {
    const Joint& joint = prototype.joints[index];
    if (used[index] != 0)
      motions_m[index] = std::max(motions_m[index], flex_of(joint, prototype.timber) * joint.length_m);
    motions_m[joint.parent] = std::max(motions_m[joint.parent], motions_m[index]);
  }
  return motions_m;
}

}  // namespace

std::vector<uint32_t> keep_swaying_joints(Prototype& prototype, size_t most) {
  const std::vector<Joint>& all = prototype.joints;
  std::vector<uint32_t> kept(all.size());
  std::iota(kept.begin(), kept.end(), 0);
  if (all.size() <= most) return kept;
  const std::vector<float> motions_m = tip_motions_m(prototype);
  std::ranges::nth_element(kept, kept.begin() + std::ptrdiff_t(most), {},
                           [&](uint32_t joint) { return std::pair(-motions_m[joint], joint); });
  kept.resize(most);
  std::ranges::sort(kept);

  std::vector<Joint> joints;
  std::vector<uint32_t> renamed(all.size());
  for (uint32_t index = 0; index < all.size(); ++index) {
    renamed[index] = renamed[all[index].parent];
    if (joints.size() == most || kept[joints.size()] != index) continue;
    joints.emplace_back(all[index]).parent = renamed[index];
    renamed[index] = static_cast<uint32_t>(joints.size() - 1);
  }
  for_each_joint_name(prototype, [&](uint32_t& joint) { joint = renamed[joint]; });
  prototype.joints = std::move(joints);
  return renamed;
}

uint32_t carrying_joint(std::span<const Joint> joints, std::span<const uint32_t> named) {
  std::vector<size_t> carried(joints.size());
  for (const uint32_t joint : named) ++carried[joint];
  for (auto joint = static_cast<uint32_t>(joints.size() - 1); joint > 0; --joint) {
    if (carried[joint] * 2 > named.size()) return joint;
    carried[joints[joint].parent] += carried[joint];
  }
  return 0;
}

uint32_t carrying_joint_of_leaves(const Prototype& prototype, std::span<const uint32_t> leaves) {
  std::vector<uint32_t> named(leaves.size());
  std::ranges::transform(leaves, named.begin(), [&](uint32_t leaf) { return prototype.leaves[leaf].joint; });
  return carrying_joint(prototype.joints, named);
}

}  // namespace forestlod
