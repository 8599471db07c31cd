#pragma once

#include "core/vk/cluster_geometry.hpp"
#include "core/vk/traversing_drawer.hpp"

namespace forestlod::vk {

struct ClusterDrawing {
  Raster raster = Raster::mesh;
  /// For the materials' programs.
  Defines defines;
  /// For a technique whose leaves are not as the clusters have them.
  std::string_view leaf_patch = plain_patch;

  static constexpr std::string_view plain_patch = "shaders/common/traversal/cluster_patch.glsl";
};

/// Every stand's clusters on the device, with the queues that `queue_cluster` fills.
class ClusterParts {
 public:
  /// `geometries` has one for each of the scene's stands.
  ClusterParts(Factory& factory, WorkQueues& queues, const Scene& scene,
               std::span<const ClusterGeometry* const> geometries, const ClusterDrawing& drawing);

  /// For clusters.glsl.
  Binding rows() const { return {binding::cluster_rows, *rows_}; }
  Binding clusters() const { return {binding::clusters, *clusters_}; }
  /// In the raster pass that is open.
  void draw(Sweep& sweep) const;
  /// On the compute path: marks the small clusters in a pass of its own, and shades their marks in the open one.
  void mark(Sweep& sweep);
  void resolve(Sweep& sweep) const;
  /// By the camera's last draw.
  uint32_t drawn_in(uint32_t phase) const;

 private:
  /// One material of one stand.
  struct Part {
    uint32_t stand;
    uint32_t first_queue;
    MaterialObjects material;
  };

  /// The same on the compute path. Its program resolves.
  struct MarkedPart {
    Part part;
    RasterKernel kernel;
  };

  const WorkQueues& queues_;
  std::vector<Buffer> arrays_;
  std::optional<Buffer> rows_;
  std::optional<Buffer> clusters_;
  std::vector<Part> parts_;
  std::vector<MarkedPart> marked_parts_;
};

}  // namespace forestlod::vk
