#include "techniques/leaf_splats/base_splats.hpp"

#include <algorithm>
#include <bit>

#include "core/bake/coverage.hpp"
#include "core/base/parallel.hpp"
#include "techniques/leaf_splats/gauge.hpp"

namespace forestlod::leaf_splats {
namespace {

/// In the finest nodes of all of a prototype's base leaves.
constexpr size_t splat_budget = size_t{1} << 17;
constexpr size_t samples_a_splat = 24;
/// Of more base leaves than this, the others take the gains of a measured neighbour.
constexpr size_t most_measured = 64;

Box box_of(const Mesh& mesh) {
  Box box;
  for (const Vertex& vertex : mesh.vertices) box.add(vertex.position);
  return box;
}

BaseSplats build_base(const Prototype& prototype, const Mesh& mesh, uint32_t splats) {
  const size_t wanted = samples_a_splat * splats;
  std::vector<Clump> samples;
  // A card of needles is mostly holes.
  for (size_t tried = wanted; 2 * samples.size() < wanted && tried <= 64 * wanted; tried *= 4) {
    samples = sample_surface({&mesh, 1}, prototype.materials, tried);
  }
  if (samples.empty()) return {};
  BaseSplats base{.whole = merge(samples), .geometry = {vk::grid_around(box_of(mesh))}};
  // A young leaf shrinks toward the origin.
  base.whole.reach_m = std::max(base.whole.reach_m, glm::length(base.whole.centre));
  base.chain = build_hierarchy(
      samples, {.kind = Kind::pieces_of_a_leaf, .splats_a_node = splats, .most_elements = samples.size()});
  for (const Mesh& patch : vk::cut_into_patches(mesh)) base.geometry.add(patch, 0);
  return base;
}

}  // namespace

std::vector<BaseSplats> build_bases(const Prototype& prototype, uint32_t most_splats) {
  const std::vector<Mesh>& meshes = prototype.base_leaves;
  if (meshes.empty()) return {};
  const auto splats =
      static_cast<uint32_t>(std::bit_floor(std::clamp<size_t>(splat_budget / meshes.size(), 1, most_splats)));
  const size_t stride = (meshes.size() + most_measured - 1) / most_measured;
  const std::vector<glm::vec3> directions = viewer_directions(16);
  std::vector<BaseSplats> bases(meshes.size());
  parallel_for(bases.size(), [&](size_t index) {
    bases[index] = build_base(prototype, meshes[index], splats);
    if (index % stride != 0 || bases[index].chain.nodes.empty()) return;
    const Box box = box_of(meshes[index]);
    SplatGauge(box, directions, 64)
        .calibrate(bases[index].chain, Kind::pieces_of_a_leaf,
                   mean_cover_m2(prototype, {&meshes[index], 1}, box, directions));
  });
  for (size_t index = 0; index < bases.size(); ++index) {
    std::vector<Node>& nodes = bases[index].chain.nodes;
    const std::vector<Node>& measured = bases[index - index % stride].chain.nodes;
    for (size_t level = 0; level < std::min(nodes.size(), measured.size()); ++level)
      nodes[level].gains = measured[level].gains;
    if (!nodes.empty()) bases[index].whole.area_m2 *= gain_of(nodes.front(), 0);
  }
  return bases;
}

}  // namespace forestlod::leaf_splats
