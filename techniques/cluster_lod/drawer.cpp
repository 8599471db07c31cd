#include "techniques/cluster_lod/drawer.hpp"

#include <algorithm>

namespace forestlod::cluster_lod {
namespace {

class Drawer final : public vk::TraversingDrawer {
 public:
  Drawer(vk::Factory& factory, const Scene& scene, std::span<const Hierarchy> hierarchies, float error_px,
         const vk::TraversalSettings& settings)
      : TraversingDrawer(factory, scene, settings),
        cut_(factory.compute_program("shaders/cluster_lod/cut.comp", vk::traversal_defines(raster()))),
        depth_(std::ranges::max_element(hierarchies, {}, &Hierarchy::depth)->depth) {
    while (queues().size() < vk::phases * depth_) queues().add();
    std::vector<StandRow> rows;
    for (uint32_t stand = 0; stand < hierarchies.size(); ++stand) {
      rows.push_back(upload(factory, hierarchies[stand]));
      rows.back().error_px = error_px;
      add_parts(factory, scene.stands[stand], stand);
    }
    rows_ = factory.constant_buffer<StandRow>(rows);
  }

  Statistics statistics() const override {
    Statistics statistics{{"nodes_visited"}, {"clusters"}, {"clusters_in_second_phase"}};
    for (uint32_t queue = 0; queue < vk::phases * depth_; ++queue) statistics[0].value += queues().length(queue);
    for (const Part& part : parts_) {
      statistics[1].value += queues().length(part.first_queue) + queues().length(part.first_queue + 1);
      statistics[2].value += queues().length(part.first_queue + 1);
    }
    return statistics;
  }

 private:
  /// One material of one stand.
  struct Part {
    uint32_t stand;
    uint32_t first_queue;
    const vk::StandBuffers* buffers;
    vk::MaterialObjects material;
  };

  StandRow upload(vk::Factory& factory, const Hierarchy& hierarchy) {
    const auto address_of = [&]<class T>(const std::vector<T>& values) {
      return arrays_.emplace_back(factory.constant_buffer<T>(values)).address;
    };
    const Geometry& geometry = hierarchy.geometry;
    return {geometry.grid,
            address_of(hierarchy.nodes),
            clusters_.emplace_back(factory.constant_buffer<Cluster>(geometry.clusters)).address,
            address_of(geometry.vertices),
            address_of(geometry.triangles),
            factory.features().moves_leaves() ? address_of(geometry.stalks) : glm::uvec2(0),
            queues().size()};
  }

  void add_parts(vk::Factory& factory, const Stand& stand, uint32_t index) {
    const vk::StandBuffers& buffers = factory.stand(stand);
    for (const Material& material : stand.prototype.materials) {
      const ProgramSpec spec =
          vk::patch_program(material_program(material), "shaders/cluster_lod/cluster_patch.glsl", raster());
      parts_.push_back({index, queues().size(), &buffers, factory.material(material, spec)});
      for (uint32_t phase = 0; phase < vk::phases; ++phase) queues().add(1);
    }
  }

  /// A queue for each step down from the root. What the first phase defers, at any depth, starts the second.
  void traverse(vk::Sweep& sweep) override {
    sweep.pass.deferred = depth_;
    for (uint32_t step = 0; step < depth_; ++step) {
      const uint32_t queue = sweep.pass.phase * depth_ + step;
      sweep.pass.source = queue == 0 ? glsl::all_trees : queue;
      sweep.pass.sink = queue + 1;
      sweep.dispatch("cut", cut_, {{binding::stands, *rows_}});
    }
  }

  void rasterise(vk::Sweep& sweep) override {
    sweep.frame.begin_pass(sweep.kind == PassKind::depth_only ? "depth" : "clusters", sweep.kind, raster());
    for (const Part& part : parts_) {
      sweep.use(*part.buffers, part.material,
                {{binding::stands, *rows_}, {binding::stands + 1, clusters_[part.stand]}});
      sweep.pass.stand = part.stand;
      sweep.draw(part.first_queue + sweep.pass.phase, raster());
    }
  }

  VkPipeline cut_;
  uint32_t depth_;
  std::vector<vk::Buffer> arrays_;
  std::vector<vk::Buffer> clusters_;
  std::optional<vk::Buffer> rows_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Scene& scene,
                                        std::span<const Hierarchy> hierarchies, float error_px,
                                        const vk::TraversalSettings& settings) {
  return std::make_unique<Drawer>(factory, scene, hierarchies, error_px, settings);
}

}  // namespace forestlod::cluster_lod
