#include "techniques/broadleaf/wood.hpp"

#include <numeric>

#include "core/base/parallel.hpp"
#include "core/lod/wood_levels.hpp"

namespace forestlod::broadleaf {

constexpr size_t speck_triangles = 3;
constexpr float few_triangles = 100;

std::vector<Mesh> Wood::meshes_of(size_t level) const {
  std::vector<uint32_t> clusters(levels[level].cluster_count);
  std::iota(clusters.begin(), clusters.end(), levels[level].first_cluster);
  return geometry.unpack(clusters);
}

Wood build_wood(const Prototype& prototype, const Box& box) {
  std::vector<WoodLevel> chain = wood_chain(prototype.wood);
  // A tree of a few pixels has four quads, and its wood should not outnumber them.
  if (count_triangles(chain.back().meshes) > speck_triangles) {
    WoodLevel speck = simplify_wood(prototype.wood, speck_triangles);
    speck.error_m = std::max(speck.error_m, chain.back().error_m);
    // An imported trunk comes to a flat sheet, which vanishes from one side. Only the tree's size may call for that.
    if (prototype.wood.front().ring_sides.empty()) speck.error_m = std::max(speck.error_m, box.size().y);
    chain.push_back(std::move(speck));
  }
  // A coarse level's error is mostly the width of the slivers that stand for its twigs, and by that a far tree would
  // have ten times the triangles in its wood as in its leaves. So a level of few triangles is also taken by the tree's
  // size.
  for (size_t level = chain.size(); level-- > 1;) {
    float& error_m = chain[level].error_m;
    const auto triangles = static_cast<float>(count_triangles(chain[level].meshes));
    if (triangles < few_triangles) error_m = std::min(error_m, box.size().y / (5 * std::sqrt(triangles + 1)));
    if (level + 1 < chain.size()) error_m = std::min(error_m, chain[level + 1].error_m / 1.25F);
  }
  chain.resize(std::min<size_t>(chain.size(), max_wood_levels));
  std::vector<Wood> levels(chain.size(), {.geometry = {vk::grid_around(box)}});
  parallel_for(chain.size(), [&](size_t level) {
    for (const Mesh& mesh : chain[level].meshes) {
      for (const Mesh& patch : vk::cut_into_patches(mesh)) {
        const Sphere sphere = levels[level].geometry.add(patch, static_cast<uint32_t>(level));
        levels[level].spheres.emplace_back(sphere.centre, sphere.radius);
      }
    }
  });
  Wood wood{.geometry = {vk::grid_around(box)}};
  for (size_t level = 0; level < chain.size(); ++level) {
    const std::vector<glm::vec4>& spheres = levels[level].spheres;
    wood.levels.push_back(
        {chain[level].error_m, static_cast<uint>(wood.spheres.size()), static_cast<uint>(spheres.size())});
    wood.spheres.insert(wood.spheres.end(), spheres.begin(), spheres.end());
    wood.geometry.append(levels[level].geometry);
  }
  return wood;
}

}  // namespace forestlod::broadleaf
