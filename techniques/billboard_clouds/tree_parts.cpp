#include "techniques/billboard_clouds/tree_parts.hpp"

#include <algorithm>
#include <numeric>

#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"

namespace forestlod::billboard_clouds {
namespace {

float bulge_of(const Mesh& base_leaf, const Quad& quad) {
  float bulge = 0;
  for (const Vertex& vertex : base_leaf.vertices) {
    bulge = std::max(bulge, std::abs(glm::dot(vertex.position - quad.centre, quad.normal())));
  }
  return bulge;
}

/// A piece is as wide as the tube that has its area and its box's diagonal.
std::vector<float> piece_widths_m(const Mesh& wood) {
  std::vector<float> widths_m(wood.triangles());
  const Groups pieces = find_pieces(wood);
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    Box box;
    float area_m2 = 0;
    for (const uint32_t triangle : pieces[piece]) {
      area_m2 += glm::length(area_normal(wood, triangle)) / 2;
      for (size_t corner = 0; corner < 3; ++corner) box.add(corner_of(wood, triangle, corner).position);
    }
    const float width_m = area_m2 > 0 ? area_m2 / (pi * glm::length(box.size())) : 0;
    for (const uint32_t triangle : pieces[piece]) widths_m[triangle] = width_m;
  }
  return widths_m;
}

/// Drops the tubes of grown wood that no triangle uses. The rest keep their rings, by which they simplify best.
void drop_unused_tubes(Mesh& mesh, std::span<const uint8_t> ring_sides) {
  std::vector<bool> used(mesh.vertices.size());
  for (const uint32_t index : mesh.indices) used[index] = true;
  std::vector<uint32_t> new_index(mesh.vertices.size());
  std::vector<Vertex> kept;
  uint32_t first_vertex = 0;
  uint32_t end_vertex = 0;
  for (auto first_ring = ring_sides.begin(), ring = first_ring; ring != ring_sides.end();) {
    end_vertex += *ring + 1U;
    if (*ring++ != 0) continue;
    if (std::count(used.begin() + first_vertex, used.begin() + end_vertex, true) > 0) {
      mesh.ring_sides.insert(mesh.ring_sides.end(), first_ring, ring);
      std::iota(new_index.begin() + first_vertex, new_index.begin() + end_vertex, static_cast<uint32_t>(kept.size()));
      kept.insert(kept.end(), mesh.vertices.begin() + first_vertex, mesh.vertices.begin() + end_vertex);
    }
    first_ring = ring;
    first_vertex = end_vertex;
  }
  for (uint32_t& index : mesh.indices) index = new_index[index];
  mesh.vertices = std::move(kept);
}

}  // namespace

PartSorter::PartSorter(const Prototype& prototype) : prototype_(prototype), shapes_(leaf_shapes(prototype)) {
  for (const Mesh& base_leaf : prototype.base_leaves) {
    bulges_.push_back(bulge_of(base_leaf, shapes_[bulges_.size()].quad));
  }
  for (const Mesh& wood : prototype.wood) widths_m_.push_back(piece_widths_m(wood));
  for (const std::vector<float>& widths_m : widths_m_) {
    for (const float width_m : widths_m) trunk_width_m_ = std::max(trunk_width_m_, width_m);
  }
}

TreeParts PartSorter::sort(float tolerance_m, float limb_width_m) const {
  TreeParts parts;
  // A few thick leaves make the crown's shape, and their triangles cost little to fit.
  constexpr size_t few_triangles = 30'000;
  const bool few = count_triangles(prototype_) - count_triangles(prototype_.wood) <= few_triangles;
  const float greatest_bulge_m = tolerance_m / (few ? 16.0F : 4.0F);
  std::vector<Leaf> bent;
  for (const Leaf& leaf : prototype_.leaves) {
    const float bulge_m = bulges_[leaf.base] * leaf.scale;
    const bool flat = bulge_m <= greatest_bulge_m;
    (flat ? parts.leaves : bent).push_back(leaf);
    if (flat) parts.bulge_m = std::max(parts.bulge_m, bulge_m);
  }
  parts.bent_leaves = expand_leaves(prototype_, bent);

  for (size_t index = 0; index < prototype_.wood.size(); ++index) {
    const Mesh& wood = prototype_.wood[index];
    Mesh twigs{.vertices = wood.vertices, .material = wood.material};
    Mesh limbs = twigs;
    for (size_t corner = 0; corner < wood.indices.size(); ++corner) {
      (widths_m_[index][corner / 3] < limb_width_m ? twigs : limbs).indices.push_back(wood.indices[corner]);
    }
    if (!twigs.indices.empty()) parts.twigs.push_back(std::move(twigs));
    if (limbs.indices.empty()) continue;
    if (wood.ring_sides.empty()) {
      finish_mesh(limbs);
    } else {
      drop_unused_tubes(limbs, wood.ring_sides);
    }
    parts.limbs.push_back(std::move(limbs));
  }
  return parts;
}

}  // namespace forestlod::billboard_clouds
