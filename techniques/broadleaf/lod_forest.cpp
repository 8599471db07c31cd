#include "techniques/broadleaf/lod_forest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/bake/quad_mesh.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/tree/joints.hpp"
#include "techniques/broadleaf/grouping.hpp"

namespace forestlod::broadleaf {
namespace {

/// A level is held whole while it is calibrated, at 88 bytes a texel.
constexpr size_t most_calibrated_texels = size_t{1} << 22;
/// The largest texture of most devices. Its layers take over 4 GB.
constexpr size_t most_atlas_side = 16'384;

PackedNode pack(const Node& node, const Grid& grid) {
  const glm::uvec3 steps = grid.steps_to(node.centre);
  // A half float may round down by a part in 2,048.
  return {steps.x | steps.y << 16,
          steps.z | glm::packHalf2x16({0, node.radius * 1.001F}),
          glm::packHalf2x16(node.tangent),
          glm::packHalf2x16({node.tangent.z, node.binormal.x}),
          glm::packHalf2x16({node.binormal.y, node.binormal.z}),
          node.first_child,
          node.child_count | node.height << 8 | node.joint << 16};
}

/// The normal of the triangle at `share` of the leaf's area. Over many leaves these face as the real surfaces do,
/// which the planes of curled leaves and bunches of needles do not.
glm::vec3 pick_normal(const Mesh& base_leaf, const LeafShape& shape, float share) {
  float remaining = share * shape.area;
  for (size_t first = 0; first < base_leaf.indices.size(); first += 3) {
    const auto corner = [&](size_t index) { return base_leaf.vertices[base_leaf.indices[first + index]].position; };
    const glm::vec3 area = glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0F;
    remaining -= glm::length(area);
    if (remaining < 0) return normalize_or(area, shape.quad.normal());
  }
  return shape.quad.normal();
}

/// Grows `top`'s radius to hold the quads under `node`.
void hold_descendants(Node& top, const Node& node, std::span<const Node> nodes) {
  if (node.height == 1) return;
  for (const Node& child : nodes.subspan(node.first_child, node.child_count)) {
    for (const glm::vec2 corner : quad_corners) {
      top.radius = std::max(top.radius, glm::distance(top.centre, quad_of(child).point(corner)));
    }
    hold_descendants(top, child, nodes);
  }
}

/// Cells of all sizes share one range of depths.
Image<BakedTexel> in_radii(Image<BakedTexel> cell, float radius_m) {
  for (BakedTexel& texel : cell.pixels) texel.depth_m /= radius_m;
  return cell;
}

std::vector<Image<BakedTexel>> at_sparse_drop(std::span<const Image<BakedTexel>> cells) {
  std::vector<Image<BakedTexel>> thinned(cells.begin(), cells.end());
  for (Image<BakedTexel>& cell : thinned) {
    for (BakedTexel& texel : cell.pixels) texel = {.opacity = texel.leaves_left.y, .leaf_share = texel.leaves_left.y};
  }
  return thinned;
}

class ForestBuilder {
 public:
  ForestBuilder(const Prototype& prototype, const ForestSettings& settings)
      : prototype_(prototype), settings_(settings), cell_size_(settings.cell_texels), shapes_(leaf_shapes(prototype)) {
    Random random(1);
    for (const Leaf& leaf : prototype.leaves) {
      const LeafShape& shape = shapes_[leaf.base];
      const glm::vec3 normal = pick_normal(prototype.base_leaves[leaf.base], shape, random.unit());
      samples_.push_back({leaf.place(shape.quad.centre), leaf.rotation * normal, shape.area * leaf.scale * leaf.scale});
    }
    spread_ = literal() ? samples_ : with_spread_normals(samples_);
    grouping_ = group_leaves(spread_, literal() ? 1 : settings.orientations, settings.fan_out);
  }

  LodForest build(const TreeBounds& bounds) {
    forest_.bounds = bounds.sphere;
    if (grouping_.levels.empty()) return std::move(forest_);
    forest_.references = make_references(prototype_, grouping_.order, base_meshes_);
    check_atlas_size();
    add_nodes();
    forest_.gains.resize(forest_.root_height + 1);
    for (size_t index = 0; index < forest_.root_count; ++index) {
      const Node root = forest_.node(index);
      forest_.bounds.radius =
          std::max(forest_.bounds.radius, glm::distance(root.centre, bounds.sphere.centre) + root.radius);
    }
    std::vector<Image<BakedTexel>> calibrated =
        literal() ? std::vector<Image<BakedTexel>>() : calibrated_cells(bounds.box);
    const auto bake_cell = [&](size_t cell) {
      if (cell < calibrated.size()) return std::move(calibrated[cell]);
      return cell < groups_.size() ? bake_node(cell) : bake_base_leaf(cell - groups_.size());
    };
    forest_.atlas = bake_atlas(std::vector(groups_.size() + base_meshes_.size(), cell_size_), bake_cell,
                               {.leaves_left = sheds(prototype_),
                                .depth_range_m = settings_.depth_offset ? std::optional(1.0F) : std::nullopt});
    return std::move(forest_);
  }

 private:
  bool literal() const { return settings_.merge == Merge::literal; }

  void check_atlas_size() const {
    size_t cells = base_meshes_.size();
    for (const std::vector<Group>& level : grouping_.levels) cells += level.size();
    const size_t most_a_side = most_atlas_side / static_cast<size_t>(settings_.cell_texels);
    if (cells <= most_a_side * most_a_side) return;
    throw Unsupported(fmt::format(
        "{} needs {} atlas cells of {} texels a side, and an atlas holds {}; lower threshold_px or raise fan_out",
        prototype_.name, cells, settings_.cell_texels, most_a_side * most_a_side));
  }

  std::span<const uint32_t> leaves_of(const Group& group) const {
    return std::span(grouping_.order).subspan(group.leaves.first, group.leaves.count);
  }

  /// As a quad with that normal shows it.
  Leaf as_baked(const Leaf& leaf, glm::vec3 normal) const {
    return literal() ? leaf : lay_flat(leaf, shapes_[leaf.base], normal);
  }

  Quad fit_quad(const Group& group, uint32_t height) const {
    const glm::vec3 own = mean_axis(samples_, leaves_of(group));
    const glm::vec3 spread = mean_axis(spread_, leaves_of(group));
    const float coarseness = static_cast<float>(height) / static_cast<float>(forest_.root_height);
    const glm::vec3 normal = glm::normalize(glm::mix(own, glm::dot(own, spread) < 0 ? -spread : spread, coarseness));
    Mesh quads;
    for (const uint32_t index : leaves_of(group)) {
      const Leaf& leaf = prototype_.leaves[index];
      append_quad(place_quad(as_baked(leaf, normal), shapes_[leaf.base]), 0, quads);
    }
    if (literal()) return shape_of(quads).quad;
    std::vector<glm::vec3> corners(quads.vertices.size());
    std::ranges::transform(quads.vertices, corners.begin(), &Vertex::position);
    return enclosing_quad(corners, normal);
  }

  void add_nodes() {
    forest_.root_count = static_cast<uint32_t>(grouping_.levels.front().size());
    forest_.root_height = static_cast<uint32_t>(grouping_.levels.size());
    std::vector<Node> nodes;
    for (uint32_t height = forest_.root_height; const std::vector<Group>& level : grouping_.levels) {
      const auto next_level = height == 1 ? 0 : static_cast<uint32_t>(groups_.size() + level.size());
      for (const Group& group : level) {
        groups_.push_back(group);
        nodes.push_back(
            {.first_child = group.children.first + next_level, .child_count = group.children.count, .height = height});
      }
      --height;
    }
    forest_.nodes.resize(nodes.size());
    parallel_for(nodes.size(), [&](size_t index) {
      const Quad quad = fit_quad(groups_[index], nodes[index].height);
      Node& node = nodes[index];
      node.centre = quad.centre;
      node.tangent = quad.tangent;
      node.binormal = quad.binormal;
      node.joint = carrying_joint_of_leaves(prototype_, leaves_of(groups_[index]));
      forest_.nodes[index] = pack(node, forest_.references.grid);
      node = forest_.node(index);
      node.radius = std::max(glm::length(node.tangent + node.binormal), glm::length(node.tangent - node.binormal));
      // The leaves, and not the children's spheres, which would swell it at every level.
      for (uint32_t leaf = 0; leaf < groups_[index].leaves.count; ++leaf) {
        const Sphere inner = forest_.references.sphere_of(groups_[index].leaves.first + leaf);
        node.radius = std::max(node.radius, glm::distance(node.centre, inner.centre) + inner.radius);
      }
    });
    for (Node& node : nodes) hold_descendants(node, node, nodes);
    for (size_t index = 0; index < nodes.size(); ++index)
      forest_.nodes[index] = pack(nodes[index], forest_.references.grid);
  }

  /// The first cells, level by level, with the opacity that makes each level cover what the leaves do.
  std::vector<Image<BakedTexel>> calibrated_cells(const Box& box) {
    const auto texels = static_cast<size_t>(cell_size_.x) * static_cast<size_t>(cell_size_.y);
    const Calibration calibration(prototype_, box);
    Prototype thinned = prototype_;
    std::erase_if(thinned.leaves, [](const Leaf& leaf) { return leaf.order < sparse_drop; });
    const auto sparse = sheds(thinned) ? std::make_optional<Calibration>(thinned, box) : std::nullopt;
    std::vector<Image<BakedTexel>> cells;
    for (const std::vector<Group>& level : grouping_.levels) {
      if (level.size() * texels > most_calibrated_texels) break;
      const size_t first = cells.size();
      cells.resize(first + level.size());
      const std::span<Image<BakedTexel>> own = std::span(cells).subspan(first);
      std::vector<Screen> screens(level.size());
      parallel_for(level.size(), [&](size_t index) {
        own[index] = bake_node(first + index);
        screens[index] = {quad_of(forest_.node(first + index)), static_cast<uint32_t>(index)};
      });
      calibration.correct(screens, own);
      LevelGains& gains = forest_.gains[forest_.node(first).height] = {calibration.view_gains(screens, own)};
      if (sparse) gains.sparse = sparse->view_gains(screens, at_sparse_drop(own));
    }
    if (base_meshes_.size() * texels <= most_calibrated_texels) calibrate_leaf_quads(calibration, sparse);
    return cells;
  }

  void calibrate_leaf_quads(const Calibration& calibration, const std::optional<Calibration>& sparse) {
    std::vector<Image<BakedTexel>> cells(base_meshes_.size());
    parallel_for(cells.size(), [&](size_t base) { cells[base] = bake_base_leaf(base); });
    std::vector<Screen> screens(prototype_.leaves.size());
    for (size_t leaf = 0; leaf < screens.size(); ++leaf)
      screens[leaf] = {forest_.references.quad_of(leaf), forest_.references.style(leaf).base};
    forest_.gains.front() = {calibration.view_gains(screens, cells)};
    if (!sparse) return;
    std::vector<Screen> left;
    for (size_t leaf = 0; leaf < screens.size(); ++leaf) {
      if (forest_.references.unpack(leaf).order >= sparse_drop) left.push_back(screens[leaf]);
    }
    forest_.gains.front().sparse = sparse->view_gains(left, cells);
  }

  Image<BakedTexel> bake_node(size_t index) const {
    const Node node = forest_.node(index);
    const Quad quad = quad_of(node);
    const glm::vec3 normal = quad.normal();
    Canvas canvas(prototype_, quad, cell_size_);
    for (const uint32_t member : leaves_of(groups_[index])) {
      const Leaf& leaf = prototype_.leaves[member];
      canvas.draw(as_baked(leaf, normal), leaf);
    }
    return in_radii(canvas.resolve(), node.radius);
  }

  Image<BakedTexel> bake_base_leaf(size_t base) const {
    Canvas canvas(prototype_, shape_of(base_meshes_[base]).quad, cell_size_);
    canvas.draw(base_meshes_[base]);
    return in_radii(canvas.resolve(), forest_.references.bases[base].radius);
  }

  const Prototype& prototype_;
  ForestSettings settings_;
  glm::ivec2 cell_size_;
  std::vector<LeafShape> shapes_;
  std::vector<LeafSample> samples_;
  std::vector<LeafSample> spread_;
  Grouping grouping_;
  /// One a node.
  std::vector<Group> groups_;
  std::vector<Mesh> base_meshes_;
  LodForest forest_;
};

}  // namespace

LodForest build_forest(const Prototype& prototype, const TreeBounds& bounds, const ForestSettings& settings) {
  return ForestBuilder(prototype, settings).build(bounds);
}

}  // namespace forestlod::broadleaf
