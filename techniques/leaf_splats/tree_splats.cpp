#include "techniques/leaf_splats/tree_splats.hpp"

#include <algorithm>
#include <bit>

#include "core/bake/coverage.hpp"
#include "core/base/error.hpp"
#include "techniques/leaf_splats/base_splats.hpp"
#include "techniques/leaf_splats/gauge.hpp"

namespace forestlod::leaf_splats {
namespace {

constexpr size_t max_bases = size_t{1} << 22;
constexpr size_t max_splats = size_t{1} << 25;

LeafRange range_of(std::span<const Leaf> leaves) {
  Box box;
  Box scales;
  for (const Leaf& leaf : leaves) {
    box.add(leaf.position);
    if (leaf.scale > 0) scales.add(glm::vec3(leaf.scale));
  }
  if (scales.empty()) return {};
  return {box.low, scales.low.x, glm::max(box.size(), 1e-6F) / 65535.0F,
          std::log2(scales.high.x / scales.low.x) + 1e-6F};
}

PackedLeaf pack_leaf(const Leaf& leaf, const LeafRange& range) {
  const glm::uvec3 steps(glm::min((leaf.position - range.corner) / range.step + 0.5F, 65535.0F));
  const glm::quat turn = leaf.rotation.w < 0 ? -leaf.rotation : leaf.rotation;
  const glm::uvec3 rodrigues((glm::vec3(turn.x, turn.y, turn.z) / (1 + turn.w) + 1.0F) * glm::vec3(1023, 1023, 511) +
                             0.5F);
  const auto scale =
      static_cast<uint32_t>(std::lround(std::log2(leaf.scale / range.least_scale) / range.scale_octaves * 1023));
  const Rgba8 colour_order(glm::u8vec3(leaf.colour), static_cast<uint8_t>(leaf.order * 256));
  return {steps.x | steps.y << 16, steps.z | leaf.joint << 16, rodrigues.x | rodrigues.y << 11 | rodrigues.z << 22,
          std::bit_cast<uint32_t>(colour_order), leaf.base | std::min(scale, 1023U) << 22};
}

/// Those that show at all.
std::vector<Clump> clumps_of_leaves(std::span<const Leaf> leaves, std::span<const BaseSplats> bases) {
  std::vector<Clump> clumps;
  clumps.reserve(leaves.size());
  for (uint32_t index = 0; index < leaves.size(); ++index) {
    const Leaf& leaf = leaves[index];
    Clump clump = placed(bases[leaf.base].whole, leaf.scale, glm::mat3_cast(leaf.rotation), leaf.position);
    clump.albedo *= glm::vec3(leaf.colour) / 255.0F;
    clump.tone = glsl::turn_order(leaf.order);
    clump.source = index;
    clump.joint = leaf.joint;
    if (clump.area_m2 > 0 && leaf.scale > 0) clumps.push_back(clump);
  }
  return clumps;
}

void add_bases(std::span<const BaseSplats> bases, TreeSplats& tree) {
  for (const BaseSplats& base : bases) {
    const auto first_node = static_cast<uint32_t>(tree.hierarchy.nodes.size());
    tree.bases.push_back({.grid = base.geometry.grid,
                          .normal = base.whole.normal,
                          .first_node = first_node,
                          .first_splat = static_cast<uint32_t>(tree.hierarchy.splats.size()),
                          .first_cluster = static_cast<uint32_t>(tree.wood.geometry.clusters.size()),
                          .cluster_count = static_cast<uint32_t>(base.geometry.clusters.size()),
                          .end_node = first_node + static_cast<uint32_t>(base.chain.nodes.size())});
    tree.hierarchy.append(base.chain);
    tree.wood.geometry.append(base.geometry);
  }
}

void add_wood(const Stand& stand, const Hierarchy& splats, TreeSplats& tree) {
  tree.wood = vk::cut_wood(wood_chain(stand.prototype.wood), stand.bounds.box);
  tree.row.wood_level_count = static_cast<uint32_t>(tree.wood.levels.size());
  std::ranges::copy(tree.wood.levels, std::begin(tree.row.wood_levels));
  for (uint32_t index = 0; index < splats.nodes.size(); ++index) {
    const Node& node = splats.nodes[index];
    if (node.skip != index + 1) continue;
    tree.row.wood_size_m = std::max(tree.row.wood_size_m, node.size_m);
    tree.row.open_wood_size_m = std::max(tree.row.open_wood_size_m, node.open_size_m);
  }
}

Shown mean_shown(const Prototype& prototype, const Box& box, std::span<const glm::vec3> directions) {
  const CoverageGauge gauge(prototype, box, directions);
  Shown mean;
  for (const Shown& view : gauge.source()) {
    mean.leaf_m2 += view.leaf_m2 / static_cast<float>(directions.size());
    mean.wood_m2 += view.wood_m2 / static_cast<float>(directions.size());
  }
  return mean;
}

std::optional<float> sparse_leaves_m2(const Prototype& prototype, const Box& box,
                                      std::span<const glm::vec3> directions) {
  if (!sheds(prototype)) return {};
  Prototype sparse = prototype;
  std::erase_if(sparse.leaves, [](const Leaf& leaf) { return leaf.order < sparse_drop; });
  return mean_shown(sparse, box, directions).leaf_m2;
}

/// It hides `cover_m2` from every side.
Clump as_element(std::span<const Clump> leaves, std::span<const Clump> wood, const Sphere& sphere, float cover_m2) {
  if (leaves.empty() && wood.empty()) return {};
  Clump whole = merge(leaves.empty() ? wood : leaves);
  whole.area_m2 = std::max(2 * cover_m2, 1e-6F * whole.area_m2);
  whole.normals = glm::mat3(1.0F / 3);
  whole.exposure = 1;
  whole.reach_m = glm::distance(whole.centre, sphere.centre) + sphere.radius;
  return whole;
}

}  // namespace

TreeSplats build_tree(const Stand& stand, const BuildSettings& settings) {
  const Prototype& prototype = stand.prototype;
  const Box& box = stand.bounds.box;
  const std::vector<BaseSplats> bases = build_bases(prototype, static_cast<uint32_t>(settings.leaf_splats));
  std::vector<Clump> leaves = clumps_of_leaves(prototype.leaves, bases);
  std::vector<Clump> wood = sample_surface(prototype.wood, prototype.materials,
                                           std::clamp<size_t>(8 * count_triangles(prototype.wood), 8192, 131'072));
  if (settings.weigh_by_exposure) SplatGauge(box, viewer_directions(32), 256).expose(leaves, wood);

  Hierarchy crown = build_hierarchy(leaves, {.kind = Kind::leaves, .joints = prototype.joints});
  Hierarchy limbs = build_hierarchy(wood, {.kind = Kind::wood, .most_elements = 128, .joints = prototype.joints});
  const std::vector<glm::vec3> directions = viewer_directions(16);
  const Shown shown = mean_shown(prototype, box, directions);
  const float bare_wood_m2 = mean_cover_m2(prototype, prototype.wood, box, directions);
  if (settings.calibrate) {
    SplatGauge gauge(box, directions, 160);
    gauge.calibrate(limbs, Kind::wood, bare_wood_m2);
    gauge.hide_behind(limbs);
    gauge.calibrate(crown, Kind::leaves, shown.leaf_m2, sparse_leaves_m2(prototype, box, directions));
  }

  const auto top_of = [&](const Hierarchy& own, const Hierarchy& other) {
    return own.splats.empty() ? (other.splats.empty() ? PackedSplat() : other.splats.front()) : own.splats.front();
  };
  TreeSplats tree{
      .row = {.bounds = {stand.bounds.sphere.centre, stand.bounds.sphere.radius},
              .leaf_range = range_of(prototype.leaves),
              .far = {top_of(crown, limbs), top_of(limbs, crown), shown.leaf_m2, shown.wood_m2, bare_wood_m2},
              .wood_end = static_cast<uint32_t>(limbs.nodes.size()),
              .crown_end = static_cast<uint32_t>(limbs.nodes.size() + crown.nodes.size())},
      .hierarchy = limbs,
      .whole = as_element(leaves, wood, stand.bounds.sphere, shown.leaf_m2 + shown.wood_m2)};
  tree.hierarchy.append(crown);
  for (const Clump& leaf : leaves) tree.leaves.push_back(pack_leaf(prototype.leaves[leaf.source], tree.row.leaf_range));
  add_wood(stand, limbs, tree);
  add_bases(bases, tree);
  if (bases.size() > max_bases || tree.hierarchy.splats.size() > max_splats) {
    throw Unsupported(prototype.name + " has more than 4 million shapes of leaf, or needs more than 33 million splats");
  }
  return tree;
}

}  // namespace forestlod::leaf_splats
