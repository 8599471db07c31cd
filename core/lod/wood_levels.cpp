#include "core/lod/wood_levels.hpp"

#include <meshoptimizer.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/lod/tube_levels.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/import/pieces.hpp"

namespace forestlod {
namespace {

/// How far each vertex may move out. Thin stems, known by their short edges, stand in for the twigs that were pruned.
/// A trunk only regains what it lost with its sides.
std::vector<float> offset_limits_m(const Mesh& mesh, float error_m) {
  std::vector<float> limits(mesh.vertices.size(), error_m / 2);
  for (size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const uint32_t from = mesh.indices[corner];
    const uint32_t to = mesh.indices[corner % 3 == 2 ? corner - 2 : corner + 1];
    const float edge_m = glm::distance(mesh.vertices[from].position, mesh.vertices[to].position);
    for (const uint32_t end : {from, to}) limits[end] = std::max(limits[end], 2 * error_m - edge_m / 2);
  }
  return limits;
}

Mesh moved_out(Mesh mesh, std::span<const float> limits_m, float share) {
  for (size_t index = 0; index < limits_m.size(); ++index) {
    mesh.vertices[index].position += mesh.vertices[index].normal * (limits_m[index] * share);
  }
  return mesh;
}

float area_m2(const Mesh& mesh) {
  double twice_area = 0;
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](size_t index) { return mesh.vertices[mesh.indices[first + index]].position; };
    twice_area += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
  }
  return static_cast<float>(twice_area / 2);
}

void thicken(Mesh& mesh, float wanted_m2, float error_m) {
  const std::vector<float> limits_m = offset_limits_m(mesh, error_m);
  // A tube's area is linear in its radius.
  const float thin = area_m2(mesh);
  const float thick = area_m2(moved_out(mesh, limits_m, 1));
  if (thick > thin) mesh = moved_out(mesh, limits_m, std::clamp((wanted_m2 - thin) / (thick - thin), 0.0F, 1.0F));
}

void drop_unused_vertices(Mesh& mesh) {
  meshopt_optimizeVertexCache(mesh.indices.data(), mesh.indices.data(), mesh.indices.size(), mesh.vertices.size());
  mesh.vertices.resize(meshopt_optimizeVertexFetch(mesh.vertices.data(), mesh.indices.data(), mesh.indices.size(),
                                                   mesh.vertices.data(), mesh.vertices.size(), sizeof(Vertex)));
}

struct Reduced {
  Mesh mesh;
  float error_m = 0;
};

Reduced collapse_edges(const Mesh& source, size_t max_triangles, float max_error_m) {
  Reduced reduced{source};
  Mesh& mesh = reduced.mesh;
  constexpr unsigned options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyPrune | meshopt_SimplifyPermissive;
  mesh.indices.resize(meshopt_simplify(mesh.indices.data(), source.indices.data(), source.indices.size(),
                                       &source.vertices.front().position.x, source.vertices.size(), sizeof(Vertex),
                                       max_triangles * 3, max_error_m, options, &reduced.error_m));
  drop_unused_vertices(mesh);
  thicken(mesh, area_m2(source), reduced.error_m);
  return reduced;
}

/// From one end of a piece to the other, starting nearer the trunk.
Twig twig_of(const Mesh& mesh, std::span<const uint32_t> triangles) {
  const auto farthest_from = [&](glm::vec3 start) {
    const Vertex* farthest = &corner_of(mesh, triangles.front(), 0);
    for (size_t corner = 1; corner < 3 * triangles.size(); ++corner) {
      const Vertex& vertex = corner_of(mesh, triangles[corner / 3], corner % 3);
      if (glm::distance(vertex.position, start) > glm::distance(farthest->position, start)) farthest = &vertex;
    }
    return *farthest;
  };
  const Vertex tip = farthest_from({0, corner_of(mesh, triangles.front(), 0).position.y, 0});
  Twig twig{farthest_from(tip.position), tip.position, tip.uv, 0};
  // A tube's faces cancel. A flat strip's do not, and it has a second side.
  glm::vec3 facing_m2(0);
  for (const uint32_t triangle : triangles) {
    twig.surface_m2 += glm::length(area_normal(mesh, triangle)) / 2;
    facing_m2 += area_normal(mesh, triangle) / 2.0F;
  }
  twig.surface_m2 += glm::length(facing_m2);
  return twig;
}

/// The largest pieces keep their shape, on half the budget or more. The rest become slivers.
Reduced reduce_pieces(const Mesh& source, size_t max_triangles) {
  constexpr size_t triangles_a_piece = 16;
  const Groups pieces = find_pieces(source);
  const size_t kept = std::max<size_t>(max_triangles / 2 / triangles_a_piece, 1);
  if (pieces.size() <= 2 * kept) return collapse_edges(source, max_triangles, std::numeric_limits<float>::max());

  std::vector<Twig> all(pieces.size());
  for (size_t piece = 0; piece < all.size(); ++piece) all[piece] = twig_of(source, pieces[piece]);
  std::vector<Twig> largest = all;
  std::ranges::nth_element(largest, largest.begin() + std::ptrdiff_t(kept), std::greater{}, &Twig::surface_m2);
  Mesh limbs{.vertices = source.vertices, .material = source.material};
  std::vector<Twig> twigs;
  for (size_t piece = 0; piece < all.size(); ++piece) {
    if (all[piece].surface_m2 <= largest[kept].surface_m2) {
      twigs.push_back(all[piece]);
      continue;
    }
    for (const uint32_t triangle : pieces[piece]) {
      for (size_t corner = 0; corner < 3; ++corner)
        limbs.indices.push_back(source.indices[3 * size_t{triangle} + corner]);
    }
  }
  const float width_m =
      least_length_m([&](float tried_m) { return count_slivers(twigs, tried_m) <= max_triangles / 2; });
  Reduced reduced =
      collapse_edges(limbs, max_triangles - count_slivers(twigs, width_m), std::numeric_limits<float>::max());
  append_slivers(twigs, width_m, reduced.mesh);
  reduced.error_m = std::max(reduced.error_m, width_m);
  // A stout piece, such as a cone of a low-polygon crown, becomes a sliver far wider than the rest.
  for (const Twig& twig : twigs) reduced.error_m = std::max(reduced.error_m, twig.width_m() / 2);
  return reduced;
}

Reduced reduce(const Mesh& source, size_t max_triangles, std::optional<float> max_error_m) {
  if (!source.ring_sides.empty()) {
    const TubeReducer reducer(source);
    const float error_m =
        std::min(reducer.error_for(max_triangles), max_error_m.value_or(std::numeric_limits<float>::max()));
    return {reducer.reduce(error_m), error_m};
  }
  return max_error_m ? collapse_edges(source, max_triangles, *max_error_m) : reduce_pieces(source, max_triangles);
}

}  // namespace

WoodLevel simplify_wood(std::span<const Mesh> wood, size_t max_triangles, std::optional<float> max_error_m) {
  const size_t total = count_triangles(wood);
  if (total <= max_triangles) return {{wood.begin(), wood.end()}, 0};
  WoodLevel level;
  for (const Mesh& source : wood) {
    Reduced reduced = reduce(source, source.triangles() * max_triangles / total, max_error_m);
    level.error_m = std::max(level.error_m, reduced.error_m);
    if (!reduced.mesh.indices.empty()) level.meshes.push_back(std::move(reduced.mesh));
  }
  return level;
}

std::vector<WoodLevel> wood_chain(std::span<const Mesh> wood) {
  constexpr size_t trunk_triangles = 8;
  std::vector<size_t> budgets{count_triangles(wood)};
  while (budgets.back() / 3 >= trunk_triangles) budgets.push_back(budgets.back() / 3);
  std::vector<WoodLevel> levels(budgets.size());
  parallel_for(levels.size(), [&](size_t index) { levels[index] = simplify_wood(wood, budgets[index]); });

  std::vector<WoodLevel> chain;
  for (WoodLevel& level : levels) {
    if (!chain.empty() && count_triangles(level.meshes) >= count_triangles(chain.back().meshes)) break;
    if (!chain.empty()) level.error_m = std::max(level.error_m, chain.back().error_m);
    chain.push_back(std::move(level));
  }
  return chain;
}

}  // namespace forestlod
