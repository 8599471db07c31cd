#include "techniques/leaf_splats/drawer.hpp"

#include "core/vk/cluster_parts.hpp"

namespace forestlod::leaf_splats {
namespace {

/// As shaders/leaf_splats/buffers.glsl has them.
constexpr uint32_t forest_binding = binding::first_array;
constexpr uint32_t poses_binding = binding::first_array + 1;

Defines kernel_defines() { return vk::traversal_defines(Raster::vertex); }

class Drawer final : public vk::TraversingDrawer {
 public:
  Drawer(vk::Factory& factory, const Scene& scene, std::span<const TreeSplats> prototypes, const ForestSplats& forest,
         const DrawSettings& settings)
      : TraversingDrawer(factory, scene, settings.traversal),
        walk_forest_(factory.compute_program("shaders/leaf_splats/forest.comp", kernel_defines())),
        walk_trees_(factory.compute_program("shaders/leaf_splats/trees.comp", kernel_defines())),
        cull_wood_(factory.compute_program("shaders/leaf_splats/wood.comp", kernel_defines())),
        mark_forest_(factory, "shaders/leaf_splats/nodes.comp", {"FOREST"}),
        mark_nodes_(factory, "shaders/leaf_splats/nodes.comp", {}),
        mark_leaves_(factory, "shaders/leaf_splats/leaves.comp", kernel_defines()),
        shade_(factory.program(vk::resolve_of_marks("shaders/leaf_splats/splat_surface.glsl"))),
        has_trees_(!forest.trees.empty()) {
    while (queues().size() < first_tree_step) queues().add();
    for (const TreeSplats& prototype : prototypes) {
      while (tree_steps_.size() < prototype.hierarchy.steps) tree_steps_.push_back(queues().add_phases());
    }
    while (forest_steps_.size() < forest.hierarchy.steps) forest_steps_.push_back(queues().add_phases());
    upload(factory, prototypes, forest, settings);
    std::vector<const vk::ClusterGeometry*> geometries;
    for (const TreeSplats& prototype : prototypes) geometries.push_back(&prototype.wood.geometry);
    parts_.emplace(factory, queues(), scene, geometries,
                   vk::ClusterDrawing{.raster = Raster::vertex, .leaf_patch = "shaders/leaf_splats/leaf_patch.glsl"});
    bindings_.insert(bindings_.end(), {parts_->rows(), parts_->clusters()});
  }

  Statistics statistics() const override {
    const auto length = [&](uint32_t queue) { return static_cast<double>(queues().length_in_phases(queue)); };
    return {{"forest_nodes", length(forest_splat_queue)},
            {"trees_visited", length(first_tree_step)},
            {"tree_nodes", length(tree_splat_queue)},
            {"runs_of_leaves", length(leaf_queue)},
            {"clusters", static_cast<double>(parts_->drawn_in(0) + parts_->drawn_in(1))}};
  }

 private:
  void upload(vk::Factory& factory, std::span<const TreeSplats> prototypes, const ForestSplats& forest,
              const DrawSettings& settings) {
    const auto uploaded = [&]<class T>(const std::vector<T>& values) -> const vk::Buffer& {
      return arrays_.emplace_back(factory.constant_buffer<T>(values));
    };
    std::vector<StandRow> rows;
    std::vector<glm::uvec2> poses;
    for (const TreeSplats& prototype : prototypes) {
      poses.push_back(stand_buffers(rows.size()).pose.address);
      StandRow& row = rows.emplace_back(prototype.row);
      row.nodes = uploaded(prototype.hierarchy.nodes).address;
      row.splats = uploaded(prototype.hierarchy.splats).address;
      row.leaves = uploaded(prototype.leaves).address;
      row.bases = uploaded(prototype.bases).address;
      row.wood_spheres = uploaded(prototype.wood.spheres).address;
    }
    ForestRow row = forest.row;
    row.nodes = uploaded(forest.hierarchy.nodes).address;
    row.splats = uploaded(forest.hierarchy.splats).address;
    row.trees = uploaded(forest.trees).address;
    row.splat_px = settings.splat_px;
    row.wood_error_px = settings.splat_px * settings.wood_tolerance;
    bindings_.emplace_back(binding::stands, uploaded(rows));
    bindings_.emplace_back(forest_binding, uploaded(std::vector{row}));
    bindings_.emplace_back(poses_binding, uploaded(poses));
  }

  std::vector<vk::Binding> bindings() const override { return bindings_; }

  /// What the first phase defers, at any depth, starts the second. With `from_root` the first starts at one node.
  static void walk(vk::Sweep& sweep, std::string_view name, VkPipeline program, std::span<const uint32_t> steps,
                   bool from_root) {
    sweep.pass.deferred = steps.front() + 1;
    for (const uint32_t step : steps) {
      const uint32_t source = step + sweep.pass.phase;
      sweep.pass.sink = source + vk::phases;
      sweep.dispatch(name, program, from_root && source == steps.front() ? glsl::all_trees : source);
    }
  }

  void traverse(vk::Sweep& sweep) override {
    const uint32_t phase = sweep.pass.phase;
    sweep.pass.tree_count = has_trees_ ? 1 : 0;
    walk(sweep, "forest", walk_forest_, forest_steps_, true);
    walk(sweep, "trees", walk_trees_, tree_steps_, false);
    sweep.dispatch("trees", cull_wood_, wood_queue + phase);
    const PassSetup& setup = sweep.frame.setup();
    sweep.dispatch("leaf splats", mark_leaves_.variant(setup), leaf_queue + phase);
    sweep.dispatch("tree splats", mark_nodes_.variant(setup), tree_splat_queue + phase);
    sweep.dispatch("forest splats", mark_forest_.variant(setup), forest_splat_queue + phase);
  }

  void rasterise(vk::Sweep& sweep) override {
    sweep.begin_pass("triangles");
    parts_->draw(sweep);
  }

  void resolve(vk::Sweep& sweep) override { sweep.resolve(glsl::any_queue, 0, shade_, {}); }

  VkPipeline walk_forest_;
  VkPipeline walk_trees_;
  VkPipeline cull_wood_;
  vk::RasterKernel mark_forest_;
  vk::RasterKernel mark_nodes_;
  vk::RasterKernel mark_leaves_;
  vk::Program& shade_;
  bool has_trees_;
  /// The queues for each pass of a walk, in a row.
  std::vector<uint32_t> tree_steps_;
  std::vector<uint32_t> forest_steps_;
  std::vector<vk::Buffer> arrays_;
  std::vector<vk::Binding> bindings_;
  std::optional<vk::ClusterParts> parts_;
};

}  // namespace

std::unique_ptr<vk::Drawer> make_drawer(vk::Factory& factory, const Scene& scene,
                                        std::span<const TreeSplats> prototypes, const ForestSplats& forest,
                                        const DrawSettings& settings) {
  return std::make_unique<Drawer>(factory, scene, prototypes, forest, settings);
}

}  // namespace forestlod::leaf_splats
