#include "techniques/cluster_lod/drawer.hpp"

#include "core/vk/cluster_parts.hpp"

namespace forestlod::cluster_lod {
namespace {

std::vector<const vk::ClusterGeometry*> geometries_of(std::span<const Hierarchy> hierarchies) {
  std::vector<const vk::ClusterGeometry*> geometries;
  for (const Hierarchy& hierarchy : hierarchies) geometries.push_back(&hierarchy.geometry);
  return geometries;
}

class Drawer final : public vk::TraversingDrawer {
 public:
  Drawer(vk::Factory& factory, const Scene& scene, std::span<const Hierarchy> hierarchies, const DrawSettings& settings)
      : TraversingDrawer(factory, scene, settings.traversal),
        cut_(factory.compute_program("shaders/cluster_lod/cut.comp", vk::traversal_defines(raster()))),
        parts_(factory, queues(), scene, geometries_of(hierarchies), {raster()}) {
    std::vector<StandRow> rows;
    for (const Hierarchy& hierarchy : hierarchies) {
      rows.push_back({nodes_.emplace_back(factory.constant_buffer<Node>(hierarchy.nodes)).address, settings.error_px});
      while (steps_.size() < hierarchy.depth) steps_.push_back(queues().add_phases());
    }
    rows_ = factory.constant_buffer<StandRow>(rows);
  }

  Statistics statistics() const override {
    double visited = 0;
    for (const uint32_t step : steps_) visited += queues().length_in_phases(step);
    return {{"nodes_visited", visited},
            {"clusters", static_cast<double>(parts_.drawn_in(0) + parts_.drawn_in(1))},
            {"clusters_in_second_phase", static_cast<double>(parts_.drawn_in(1))}};
  }

 private:
  std::vector<vk::Binding> bindings() const override {
    return {parts_.rows(), parts_.clusters(), {binding::stands, *rows_}};
  }

  /// What the first phase defers, at any depth, starts the second.
  void traverse(vk::Sweep& sweep) override {
    sweep.pass.deferred = steps_.front() + 1;
    for (size_t step = 0; step < steps_.size(); ++step) {
      const uint32_t source = steps_[step] + sweep.pass.phase;
      sweep.pass.sink = source + vk::phases;
      sweep.dispatch("cut", cut_, source == steps_.front() ? glsl::all_trees : source);
    }
    if (raster() == Raster::compute) parts_.mark(sweep);
  }

  void rasterise(vk::Sweep& sweep) override {
    sweep.begin_pass("clusters");
    parts_.draw(sweep);
  }

  void resolve(vk::Sweep& sweep) override { parts_.resolve(sweep); }

  VkPipeline cut_;
  vk::ClusterParts parts_;
  /// The queues for each step down from the root, in a row.
  std::vector<uint32_t> steps_;
  std::vector<vk::Buffer> nodes_;
  std::optional<vk::Buffer> rows_;
};

}  // namespace

std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Scene& scene,
                                        std::span<const Hierarchy> hierarchies, const DrawSettings& settings) {
  return std::make_unique<Drawer>(factory, scene, hierarchies, settings);
}

}  // namespace forestlod::cluster_lod
