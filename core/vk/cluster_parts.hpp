#pragma once

#include "core/vk/cluster_geometry.hpp"
#include "core/vk/traversing_drawer.hpp"

namespace forestlod::vk {

/// Every stand's clusters on the device, with the queues that `queue_cluster` fills.
class ClusterParts {
 public:
  /// `geometries` has one for each of the scene's stands. `defines` go to the materials' programs.
  ClusterParts(Factory& factory, WorkQueues& queues, const Scene& scene,
               std::span<const ClusterGeometry* const> geometries, Raster raster, const Defines& defines = {});

  /// For clusters.glsl.
  Binding rows() const { return {binding::cluster_rows, *rows_}; }
  Binding clusters() const { return {binding::clusters, *clusters_}; }
  /// In the raster pass that is open.
  void draw(Sweep& sweep) const;
  /// By the camera's last draw.
  uint32_t drawn_in(uint32_t phase) const;

 private:
  /// One material of one stand.
  struct Part {
    uint32_t stand;
    uint32_t first_queue;
    MaterialObjects material;
  };

  const WorkQueues& queues_;
  std::vector<Buffer> arrays_;
  std::optional<Buffer> rows_;
  std::optional<Buffer> clusters_;
  std::vector<Part> parts_;
};

}  // namespace forestlod::vk
