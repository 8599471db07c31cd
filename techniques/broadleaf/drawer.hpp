#pragma once

#include "core/vk/cluster_parts.hpp"
#include "core/vk/pushes.hpp"
#include "techniques/broadleaf/lod_forest.hpp"
#include "techniques/broadleaf/wood.hpp"

namespace forestlod::broadleaf {

struct DrawSettings {
  float threshold_px = 32;
  int subdivision = max_subdivision;
  float wood_tolerance = 0.03F;
  float fade_band = 0.25F;
  vk::TraversalSettings traversal;
};

/// One of each for each of the scene's stands.
struct Built {
  const Scene* scene = nullptr;
  std::vector<LodForest> forests;
  std::vector<Wood> woods;
};

class Drawer final : public vk::TraversingDrawer {
 public:
  Drawer(vk::Factory& factory, const Built& built, const DrawSettings& settings);

  Statistics statistics() const override;
  /// The quads of one height that the camera's last draw came to, of all stands.
  std::vector<glsl::Item> visited(uint32_t height) const;

 private:
  /// What draws one stand's quads.
  struct Quads {
    vk::Program* merged;
    vk::Program* single;
    VkDescriptorImageInfo albedo;
    VkDescriptorImageInfo normal;
    VkDescriptorImageInfo depth;
    VkDescriptorImageInfo leaves_left;
  };
  /// One stand's whole leaves of one material, subdivided or not.
  struct LeafPart {
    uint32_t stand;
    uint32_t first_queue;
    vk::MaterialObjects material;
  };
  struct Arrays;

  void follow(const View& view) override { pushes_.follow(view); }
  std::vector<vk::Binding> bindings() const override;
  void traverse(vk::Sweep& sweep) override;
  void rasterise(vk::Sweep& sweep) override;

  /// For the traversal's compute programs.
  Defines walk_defines(Defines more = {}) const {
    return pushes_.table().with_pushes(vk::traversal_defines(raster(), std::move(more)));
  }
  uint32_t add_queues_by_height(uint32_t top);
  void add_row(vk::Factory& factory, const LodForest& forest, const Wood& wood, const DrawSettings& settings,
               Arrays& arrays);
  void add_quads(vk::Factory& factory, const Atlas& atlas);
  void add_leaf_parts(vk::Factory& factory, const Prototype& prototype, const LeafReferences& references);
  void draw_quads(vk::Sweep& sweep, uint32_t height) const;
  void draw_whole_leaves(vk::Sweep& sweep) const;

  vk::Pushes pushes_;
  uint32_t top_height_ = 0;
  VkPipeline trees_program_;
  VkPipeline wood_program_;
  /// For the vertex path: of merged quads, and of single leaves'.
  std::array<VkPipeline, 2> walk_programs_{};
  std::optional<vk::ClusterParts> wood_;
  std::vector<StandRow> rows_;
  /// The first of each run of queues that the walk reads: one in all on the vertex path, and else one a stand.
  std::vector<uint32_t> walk_queues_;
  std::vector<Quads> quads_;
  std::vector<LeafPart> leaf_parts_;
  std::vector<vk::Buffer> buffers_;
  std::vector<vk::Binding> bindings_;
  Statistics sizes_;
};

}  // namespace forestlod::broadleaf
