#include "techniques/cluster_lod/hierarchy.hpp"

#include <meshoptimizer.h>

#include <algorithm>

#include "techniques/cluster_lod/groups.hpp"

namespace forestlod::cluster_lod {
namespace {

constexpr size_t fan_out = 8;

struct Branch {
  Node node{};
  std::vector<Branch> children;
};

/// It is entered wherever a child would be.
Branch branch_over(std::vector<Branch> children) {
  Node node{.child_count = static_cast<uint>(children.size()), .only_leaves = 1};
  std::vector<glm::vec4> bounds;
  std::vector<glm::vec4> lod_spheres;
  for (const Branch& child : children) {
    bounds.push_back(child.node.bounds);
    lod_spheres.push_back(child.node.lod_sphere);
    node.error_m = std::max(node.error_m, child.node.error_m);
    node.only_leaves &= child.node.only_leaves;
  }
  node.bounds = as_vector(sphere_around(bounds));
  node.lod_sphere = as_vector(sphere_around(lod_spheres));
  return {node, std::move(children)};
}

Branch branch_of(const Group& group) {
  std::vector<Branch> clusters;
  clusters.reserve(group.clusters.size());
  for (const Node& cluster : group.clusters) clusters.push_back({cluster});
  Branch branch = branch_over(std::move(clusters));
  branch.node.lod_sphere = as_vector(group.lod_sphere);
  branch.node.error_m = group.error_m;
  return branch;
}

/// Puts each run of `fan_out` under one branch.
std::vector<Branch> bundle(std::vector<Branch> branches) {
  std::vector<Branch> bundles;
  for (auto first = branches.begin(); first != branches.end();) {
    const auto end = first + std::min<ptrdiff_t>(fan_out, branches.end() - first);
    bundles.push_back(end == first + 1 ? std::move(*first)
                                       : branch_over({std::move_iterator(first), std::move_iterator(end)}));
    first = end;
  }
  return bundles;
}

/// The groups of one level have like errors, so a bound on neighbours is tight.
Branch branch_of(std::span<const Group> level) {
  std::vector<Branch> branches;
  for (const Group& group : level) branches.push_back(branch_of(group));
  while (branches.size() > 1) {
    std::vector<uint32_t> order(branches.size());
    meshopt_spatialClusterPoints(order.data(), &branches.front().node.bounds.x, branches.size(), sizeof(Branch),
                                 fan_out);
    std::vector<Branch> sorted;
    sorted.reserve(order.size());
    for (const uint32_t index : order) sorted.push_back(std::move(branches[index]));
    branches = bundle(std::move(sorted));
  }
  return std::move(branches.front());
}

void flatten(const Branch& branch, size_t place, uint32_t depth, Hierarchy& hierarchy) {
  hierarchy.depth = std::max(hierarchy.depth, depth);
  hierarchy.nodes[place] = branch.node;
  if (branch.children.empty()) return;
  size_t next = hierarchy.nodes.size();
  hierarchy.nodes[place].first = static_cast<uint>(next);
  hierarchy.nodes.resize(next + branch.children.size());
  for (const Branch& child : branch.children) flatten(child, next++, depth + 1, hierarchy);
}

}  // namespace

std::vector<uint32_t> Hierarchy::cut(const std::function<bool(const Node&)>& shows) const {
  std::vector<uint32_t> clusters;
  for (std::vector<uint32_t> open{0}; !open.empty();) {
    const Node& node = nodes[open.back()];
    open.pop_back();
    if (node.child_count == 0) clusters.push_back(node.first);
    for (uint32_t child = node.first; child < node.first + node.child_count; ++child) {
      if (shows(nodes[child]) == (nodes[child].child_count > 0)) open.push_back(child);
    }
  }
  return clusters;
}

std::vector<Mesh> Hierarchy::meshes_within(float error_m) const {
  return geometry.unpack(cut([&](const Node& node) { return node.error_m > error_m; }));
}

Hierarchy build_hierarchy(const Prototype& prototype, const Box& box, bool preserve_area) {
  Hierarchy hierarchy{.nodes = {Node{}}, .geometry = {vk::grid_around(box)}};
  std::vector<Branch> top;
  for (const Tissue tissue : {Tissue::leaf, Tissue::wood}) {
    Soup soup(tissue == Tissue::leaf ? expand_leaves(prototype, prototype.leaves) : prototype.wood,
              prototype.materials);
    std::vector<Branch> levels;
    for (const std::vector<Group>& level : build_groups(std::move(soup), preserve_area, hierarchy.geometry)) {
      levels.push_back(branch_of(level));
    }
    // The coarsest first, so that a far tree enters one bundle.
    std::ranges::reverse(levels);
    std::ranges::move(bundle(std::move(levels)), std::back_inserter(top));
  }
  flatten(branch_over(std::move(top)), 0, 1, hierarchy);
  return hierarchy;
}

}  // namespace forestlod::cluster_lod
