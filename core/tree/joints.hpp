#pragma once

#include <span>

#include "core/tree/prototype.hpp"

namespace forestlod {

/// Of a planted tree: each is posed anew in every frame that has wind. Among bodies it keeps `max_pushed_joints`.
inline constexpr uint32_t joint_bits = 10;
inline constexpr size_t max_joints = size_t{1} << joint_bits;

/// Keeps the `most` joints whose tips the wind moves farthest. The other stems become part of their parents.
/// Returns each joint's new number.
std::vector<uint32_t> keep_swaying_joints(Prototype& prototype, size_t most = max_joints);

/// The outermost joint that carries over half of the things that name `named`. What stands for them all moves with it.
uint32_t carrying_joint(std::span<const Joint> joints, std::span<const uint32_t> named);
/// The same for some of the prototype's leaves, by their indices.
uint32_t carrying_joint_of_leaves(const Prototype& prototype, std::span<const uint32_t> leaves);

}  // namespace forestlod
