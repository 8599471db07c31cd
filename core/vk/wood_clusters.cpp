#include "core/vk/wood_clusters.hpp"

#include <numeric>

#include "core/base/parallel.hpp"

namespace forestlod::vk {

std::vector<Mesh> WoodClusters::meshes_of(size_t level) const {
  std::vector<uint32_t> clusters(levels[level].cluster_count);
  std::iota(clusters.begin(), clusters.end(), levels[level].first_cluster);
  return geometry.unpack(clusters);
}

WoodClusters cut_wood(std::span<const WoodLevel> chain, const Box& box) {
  chain = chain.first(std::min<size_t>(chain.size(), glsl::max_wood_levels));
  std::vector<WoodClusters> levels(chain.size(), {.geometry = {grid_around(box)}});
  parallel_for(chain.size(), [&](size_t level) {
    for (const Mesh& mesh : chain[level].meshes) {
      for (const Mesh& patch : cut_into_patches(mesh)) {
        const Sphere sphere = levels[level].geometry.add(patch, static_cast<uint32_t>(level));
        levels[level].spheres.emplace_back(sphere.centre, sphere.radius);
      }
    }
  });
  WoodClusters wood{.geometry = {grid_around(box)}};
  for (size_t level = 0; level < chain.size(); ++level) {
    const std::vector<glm::vec4>& spheres = levels[level].spheres;
    wood.levels.push_back(
        {chain[level].error_m, static_cast<uint32_t>(wood.spheres.size()), static_cast<uint32_t>(spheres.size())});
    wood.spheres.insert(wood.spheres.end(), spheres.begin(), spheres.end());
    wood.geometry.append(levels[level].geometry);
  }
  return wood;
}

}  // namespace forestlod::vk
