#include "techniques/broadleaf/wood.hpp"

#include <numeric>

#include "core/base/parallel.hpp"
#include "core/lod/wood_levels.hpp"

namespace forestlod::broadleaf {

std::vector<Mesh> Wood::meshes_of(size_t level) const {
  std::vector<uint32_t> clusters(levels[level].cluster_count);
  std::iota(clusters.begin(), clusters.end(), levels[level].first_cluster);
  return geometry.unpack(clusters);
}

Wood build_wood(const Prototype& prototype, const Box& box) {
  std::vector<WoodLevel> chain = wood_chain(prototype.wood);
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
