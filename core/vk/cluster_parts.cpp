#include "core/vk/cluster_parts.hpp"

#include <algorithm>

namespace forestlod::vk {

ClusterParts::ClusterParts(Factory& factory, WorkQueues& queues, const Scene& scene,
                           std::span<const ClusterGeometry* const> geometries, Raster raster, const Defines& defines)
    : queues_(queues) {
  const auto address_of = [&]<class T>(const std::vector<T>& values) {
    return arrays_.emplace_back(factory.constant_buffer<T>(values)).address;
  };
  std::vector<glsl::ClusterRow> rows;
  std::vector<glsl::Cluster> clusters;
  for (uint32_t stand = 0; stand < geometries.size(); ++stand) {
    const ClusterGeometry& geometry = *geometries[stand];
    const bool many_joints = scene.stands[stand].prototype.joints.size() > max_joints;
    std::vector<uint8_t> high_joints = many_joints ? geometry.high_joints : std::vector<uint8_t>();
    // Shaders read whole words.
    high_joints.resize((high_joints.size() + 3) / 4 * 4);
    rows.push_back({geometry.grid,
                    address_of(geometry.vertices),
                    address_of(geometry.triangles),
                    factory.features().moves_leaves() ? address_of(geometry.stalks) : glm::uvec2(0),
                    many_joints ? address_of(high_joints) : glm::uvec2(0),
                    {},
                    static_cast<uint32_t>(clusters.size()),
                    queues.size()});
    clusters.insert(clusters.end(), geometry.clusters.begin(), geometry.clusters.end());
    for (uint32_t index = 0; const Material& material : scene.stands[stand].prototype.materials) {
      const uint32_t first_queue = queues.add_phases(1);
      const uint32_t first_small_queue = queues.add_phases(glsl::small_clusters_a_group);
      if (std::ranges::count(geometry.clusters, index++, &glsl::Cluster::material) == 0) continue;
      ProgramSpec spec =
          patch_program(material_program(material), "shaders/common/traversal/cluster_patch.glsl", raster);
      spec.defines.insert(spec.defines.end(), defines.begin(), defines.end());
      if (many_joints) spec.defines.emplace_back("MANY_JOINTS");
      parts_.push_back({stand, first_queue, factory.material(material, spec)});
      if (raster == Raster::mesh) parts_.push_back({stand, first_small_queue, parts_.back().material});
    }
  }
  rows_ = factory.constant_buffer<glsl::ClusterRow>(rows);
  clusters_ = factory.constant_buffer<glsl::Cluster>(clusters);
}

void ClusterParts::draw(Sweep& sweep) const {
  for (const Part& part : parts_) {
    sweep.draw(part.first_queue, part.stand, *part.material.program,
               {{binding::albedo, part.material.albedo}, {binding::normal, part.material.normal}});
  }
}

uint32_t ClusterParts::drawn_in(uint32_t phase) const {
  uint32_t drawn = 0;
  for (const Part& part : parts_) drawn += queues_.length(part.first_queue + phase);
  return drawn;
}

}  // namespace forestlod::vk
