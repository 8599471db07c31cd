#include "techniques/leaf_splats/forest_splats.hpp"

#include <algorithm>
#include <glm/packing.hpp>

#include "core/bake/coverage.hpp"
#include "core/base/error.hpp"
#include "techniques/leaf_splats/gauge.hpp"

namespace forestlod::leaf_splats {
namespace {

/// In a smaller wood, most trees are near an edge, where nothing hides them.
constexpr size_t least_crowd = 256;

/// The plane that fits the node's splats, and their area over that of their patch of it.
uint32_t canopy_of(const Node& node, std::span<const PackedSplat> splats) {
  std::vector<Clump> points;
  for (const PackedSplat& packed : splats.subspan(node.first_splat, splat_count_of(node.counts))) {
    const Splat splat = splat_in(packed, node.bounds);
    points.push_back({.area_m2 = splat.area, .centre = splat.centre});
  }
  const Clump all = merge(points);
  const glm::mat3 axes = principal_axes(all.covariance);
  const auto variance = [&](int axis) { return std::max(glm::dot(axes[axis], all.covariance * axes[axis]), 1e-12F); };
  const float density = all.area_m2 / (12 * std::sqrt(variance(0) * variance(1)));
  return glm::packSnorm4x8({axes[2], std::max(density, 0.01F)});
}

}  // namespace

ForestSplats build_forest(const Scene& scene, std::span<const TreeSplats> prototypes, bool merges) {
  if (scene.tree_count() > size_t{1} << tree_place_bits) throw Unsupported("it holds at most 2,097,152 trees");
  ForestSplats forest;
  Crown& loosest = forest.row.loosest;
  std::vector<Clump> trees;
  trees.reserve(scene.tree_count());
  Box box;
  for (uint32_t index = 0, number = 0; index < scene.stands.size(); ++index) {
    const Stand& stand = scene.stands[index];
    loosest.height_m = std::max(loosest.height_m, stand.crown.height_m);
    loosest.trunk_flex = std::max(loosest.trunk_flex, stand.crown.trunk_flex);
    loosest.branch_reach_m = std::max(loosest.branch_reach_m, stand.crown.branch_reach_m);
    for (const Tree& tree : stand.trees) {
      const glm::mat3 yaw(turn_to_world(tree, {1, 0, 0}), {0, 1, 0}, turn_to_world(tree, {0, 0, 1}));
      Clump clump = placed(prototypes[index].whole, tree.scale, yaw, tree.position);
      clump.source = number++;
      if (clump.area_m2 == 0) continue;
      trees.push_back(clump);
      box.add(Sphere{clump.centre, clump.reach_m});
      forest.row.largest_scale = std::max(forest.row.largest_scale, tree.scale);
    }
  }
  forest.hierarchy = build_hierarchy(trees, {.kind = Kind::trees, .most_elements = 64});
  forest.trees.resize(trees.size());
  std::ranges::transform(trees, forest.trees.begin(), &Clump::source);
  if (trees.empty()) return forest;

  const SplatGauge gauge(box, viewer_directions(6), 160);
  gauge.calibrate(forest.hierarchy, Kind::trees, gauge.cover_m2(trees));
  for (Node& node : forest.hierarchy.nodes) {
    if (trees.size() >= least_crowd && splat_count_of(node.counts) >= 16)
      node.joint = canopy_of(node, forest.hierarchy.splats);
    if (!merges) node.size_m = never_fine_m;
  }
  return forest;
}

}  // namespace forestlod::leaf_splats
