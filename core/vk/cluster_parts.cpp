#include "core/vk/cluster_parts.hpp"

#include <algorithm>

namespace forestlod::vk {

ClusterParts::ClusterParts(Factory& factory, WorkQueues& queues, const Scene& scene,
                           std::span<const ClusterGeometry* const> geometries, const ClusterDrawing& drawing)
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
      ProgramSpec spec = material_program(material);
      spec.defines.insert(spec.defines.end(), drawing.defines.begin(), drawing.defines.end());
      if (many_joints) spec.defines.emplace_back("MANY_JOINTS");
      const std::string_view patch = material.tissue == Tissue::leaf ? drawing.leaf_patch : ClusterDrawing::plain_patch;
      parts_.push_back({stand, first_queue, factory.material(material, patch_program(spec, patch, drawing.raster))});
      Part small{stand, first_small_queue, parts_.back().material};
      if (drawing.raster == Raster::mesh) parts_.push_back(small);
      if (drawing.raster != Raster::compute) continue;
      small.material.program =
          &factory.program(resolve_of_marks("shaders/common/traversal/cluster_resolve.glsl", spec.defines));
      marked_parts_.push_back({small, {factory, "shaders/common/traversal/cluster_marks.comp", spec.defines}});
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

void ClusterParts::mark(Sweep& sweep) {
  sweep.frame.begin_compute_pass("small clusters");
  for (auto& [part, kernel] : marked_parts_) {
    sweep.mark(part.first_queue, part.stand, kernel, {{binding::albedo, part.material.albedo}});
  }
}

void ClusterParts::resolve(Sweep& sweep) const {
  for (const auto& [part, kernel] : marked_parts_) {
    sweep.resolve(part.first_queue, part.stand, *part.material.program,
                  {{binding::albedo, part.material.albedo}, {binding::normal, part.material.normal}});
  }
}

uint32_t ClusterParts::drawn_in(uint32_t phase) const {
  uint32_t drawn = 0;
  for (const Part& part : parts_) drawn += queues_.length(part.first_queue + phase);
  for (const MarkedPart& marked : marked_parts_) drawn += queues_.length(marked.part.first_queue + phase);
  return drawn;
}

}  // namespace forestlod::vk
