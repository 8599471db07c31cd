#include "techniques/broadleaf/grouping.hpp"

#include <algorithm>
#include <numeric>

#include "core/tree/leaf_shape.hpp"

namespace forestlod::broadleaf {
namespace {

/// K-means on axes, from a spiral over the hemisphere. Classes that end up empty are left out.
std::vector<std::vector<uint32_t>> classes_by_normal(std::span<const LeafSample> leaves, int count) {
  std::vector<glm::vec3> axes;
  for (int index = 0; index < count; ++index) {
    const float height = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
    const float turn = 2.39996F * static_cast<float>(index);
    axes.push_back(glm::vec3(std::cos(turn), 0, std::sin(turn)) * std::sqrt(1 - height * height) +
                   glm::vec3(0, height, 0));
  }
  std::vector<std::vector<uint32_t>> classes;
  for (int round = 0; round < 12; ++round) {
    classes.assign(axes.size(), {});
    for (uint32_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const auto alignment = [&](glm::vec3 axis) { return std::abs(glm::dot(axis, leaves[leaf].normal)); };
      classes[static_cast<size_t>(std::ranges::max_element(axes, {}, alignment) - axes.begin())].push_back(leaf);
    }
    for (size_t index = 0; index < axes.size(); ++index) {
      if (!classes[index].empty()) axes[index] = mean_axis(leaves, classes[index]);
    }
  }
  std::erase_if(classes, [](const auto& members) { return members.empty(); });
  return classes;
}

/// Cuts `range` of `order` into `parts` equal groups, each time across the direction in which it spreads most.
void split(std::span<const LeafSample> leaves, std::span<uint32_t> order, Span range, uint32_t parts,
           std::vector<Group>& groups) {
  if (parts == 1) {
    groups.push_back({range, range});
    return;
  }
  const std::span<uint32_t> members = order.subspan(range.first, range.count);
  glm::vec3 mean(0);
  for (const uint32_t leaf : members) mean += leaves[leaf].position / static_cast<float>(range.count);
  glm::mat3 spread(0);
  for (const uint32_t leaf : members)
    spread += glm::outerProduct(leaves[leaf].position - mean, leaves[leaf].position - mean);
  const glm::vec3 axis = principal_axes(spread)[0];

  const uint32_t low_parts = parts / 2;
  const auto low_count = static_cast<uint32_t>(uint64_t{range.count} * low_parts / parts);
  std::ranges::nth_element(members, members.begin() + low_count, {},
                           [&](uint32_t leaf) { return std::pair(glm::dot(leaves[leaf].position, axis), leaf); });
  split(leaves, order, {range.first, low_count}, low_parts, groups);
  split(leaves, order, {range.first + low_count, range.count - low_count}, parts - low_parts, groups);
}

}  // namespace

glm::vec3 mean_axis(std::span<const LeafSample> leaves, std::span<const uint32_t> chosen) {
  glm::mat3 spread(0);
  for (const uint32_t leaf : chosen)
    spread += glm::outerProduct(leaves[leaf].normal, leaves[leaf].normal) * leaves[leaf].area;
  return principal_axes(spread)[0];
}

std::vector<LeafSample> with_spread_normals(std::vector<LeafSample> leaves) {
  // Tyler's iteration (1987), damped so that leaves that all face one way stay so.
  for (int round = 0; round < 2; ++round) {
    glm::mat3 moments(0);
    float area = 1e-20F;
    for (const LeafSample& leaf : leaves) {
      moments += glm::outerProduct(leaf.normal, leaf.normal) * leaf.area;
      area += leaf.area;
    }
    const glm::mat3 axes = principal_axes(moments);
    glm::mat3 whitening(0);
    for (int axis = 0; axis < 3; ++axis) {
      whitening += glm::outerProduct(axes[axis], axes[axis]) /
                   std::sqrt(glm::dot(axes[axis], moments * axes[axis]) / area + 0.02F);
    }
    for (LeafSample& leaf : leaves) leaf.normal = glm::normalize(whitening * leaf.normal);
  }
  return leaves;
}

Grouping group_leaves(std::span<const LeafSample> leaves, int orientations, int fan_out) {
  Grouping grouping;
  if (leaves.empty()) return grouping;
  std::vector<Group>& roots = grouping.levels.emplace_back();
  uint32_t largest = 0;
  for (const std::vector<uint32_t>& members : classes_by_normal(leaves, orientations)) {
    const Span range{static_cast<uint32_t>(grouping.order.size()), static_cast<uint32_t>(members.size())};
    roots.push_back({range, range});
    grouping.order.insert(grouping.order.end(), members.begin(), members.end());
    largest = std::max(largest, range.count);
  }

  // Every level takes an equal step, so that no change of level is larger than it need be.
  const int depth = static_cast<int>(std::ceil(std::log(largest) / std::log(fan_out) - 1e-9));
  for (int below = depth - 1; below > 0; --below) {
    std::vector<Group> finer;
    for (Group& group : grouping.levels.back()) {
      const auto parts = static_cast<uint32_t>(std::ceil(std::pow(group.leaves.count, 1.0 / (below + 1)) - 1e-9));
      group.children = {static_cast<uint32_t>(finer.size()), parts};
      split(leaves, grouping.order, group.leaves, parts, finer);
    }
    grouping.levels.push_back(std::move(finer));
  }
  return grouping;
}

}  // namespace forestlod::broadleaf
