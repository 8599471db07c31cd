#include "core/tree/import/welded_leaves.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/disjoint_sets.hpp"
#include "core/tree/import/looks.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"

namespace forestlod {
namespace {

/// Of the tree's size.
constexpr float largest_leaf = 0.25F;
/// The length of a leaf's edges on the wood, over the root of its area. A square on its side has 1, and a patch 4.
constexpr float widest_foot = 1.8F;

/// Stretches of surface with no seam in their texture coordinates. `points` is the point under each corner.
Groups find_charts(const Mesh& mesh, std::span<const uint32_t> points) {
  std::vector<std::tuple<uint32_t, uint64_t, uint32_t>> corners;
  corners.reserve(points.size());
  for (uint32_t corner = 0; corner < points.size(); ++corner)
    corners.emplace_back(points[corner], uv_key(corner_of(mesh, corner / 3, corner % 3).uv), corner / 3);
  std::ranges::sort(corners);
  DisjointSets sets(mesh.triangles());
  for (size_t i = 1; i < corners.size(); ++i) {
    const auto [point, uv, triangle] = corners[i];
    const auto [last_point, last_uv, last_triangle] = corners[i - 1];
    if (point == last_point && uv == last_uv) sets.join(triangle, last_triangle);
  }
  return groups_of(sets.labels());
}

/// A small chart goes as a whole, so that a leaf keeps its brown spots and its stalk.
std::vector<uint32_t> leafy_triangles(const Mesh& mesh, std::span<const uint32_t> points,
                                      const SourceMaterial& material, float tree_size) {
  std::vector<uint32_t> leafy;
  const Groups charts = find_charts(mesh, points);
  for (size_t chart = 0; chart < charts.size(); ++chart) {
    const PieceLooks looks = look_at(mesh, charts[chart], material);
    if (looks.foliage_share == 0) continue;
    const bool is_small = looks.size() < largest_leaf * tree_size;
    for (const uint32_t triangle : charts[chart]) {
      // Colours blend toward the bark's at a leaf's foot.
      if (is_small ? looks.is_cut_out() || looks.foliage_share > 0.4F
                   : look_at(mesh, {&triangle, 1}, material).foliage_share > 0)
        leafy.push_back(triangle);
    }
  }
  std::ranges::sort(leafy);
  return leafy;
}

}  // namespace

std::vector<std::vector<uint32_t>> find_welded_leaves(const Mesh& mesh, std::span<const uint32_t> piece,
                                                      const SourceMaterial& material, float tree_size) {
  Mesh whole;
  append_triangles(mesh, piece, whole);
  const std::vector<uint32_t> points = points_under_corners(whole);
  const std::vector<uint32_t> leafy = leafy_triangles(whole, points, material, tree_size);
  std::vector<bool> on_wood(points.size());
  for (size_t corner = 0; corner < points.size(); ++corner) {
    if (!std::ranges::binary_search(leafy, corner / 3)) on_wood[points[corner]] = true;
  }
  Mesh foliage;
  append_triangles(whole, leafy, foliage);
  const Groups parts = find_pieces(foliage);
  std::vector<std::vector<uint32_t>> leaves;
  for (size_t part = 0; part < parts.size(); ++part) {
    std::vector<uint32_t> triangles;
    float foot = 0;
    for (const uint32_t triangle : parts[part]) {
      triangles.push_back(piece[leafy[triangle]]);
      const std::span at(&points[size_t{3} * leafy[triangle]], 3);
      for (size_t edge = 0; edge < 3; ++edge) {
        const auto [from, to] = std::pair(at[edge], at[(edge + 1) % 3]);
        if (on_wood[from] && on_wood[to])
          foot += glm::distance(whole.vertices[from].position, whole.vertices[to].position);
      }
    }
    const PieceLooks looks = look_at(foliage, parts[part], material);
    if (looks.size() < largest_leaf * tree_size && looks.is_leaf_like(tree_size) &&
        foot < widest_foot * std::sqrt(looks.area))
      leaves.push_back(std::move(triangles));
  }
  return leaves;
}

}  // namespace forestlod
