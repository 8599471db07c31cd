#pragma once

#include <optional>

#include "core/vk/drawer.hpp"
#include "core/vk/queries.hpp"
#include "core/vk/targets.hpp"

namespace forestlod::vk {

/// The harness's side of a Frame: the targets, the passes, and the queries that a capture asks for.
class CapturingFrame final : public Frame {
 public:
  CapturingFrame(Device& device, VkDescriptorImageInfo canopy);

  /// `plan` must last until `finish`.
  void start(const FramePlan& plan);
  /// Clears that view's targets and opens an uncounted pass for the ground and sky.
  void enter(const PlannedView& planned);
  /// For the harness's own programs, which need no counted pass.
  void use_uncounted(Program& program);
  void resolve(const PlannedResolve& resolve, Program& program);
  void submit();
  /// Submits, and waits for the device.
  Captured finish();

  VkCommandBuffer commands() const override { return commands_; }
  void begin_pass(std::string_view name, PassKind kind, Raster raster) override;
  void begin_compute_pass(std::string_view name) override;
  VkDescriptorImageInfo depth() override { return targets_.to_fetch(commands_, view_->depth); }
  void use(Program& program) override;
  const PassSetup& setup() const override { return view_->setup; }
  float slope_bias() const override { return view_->tree_slope_bias; }
  void bind_all(std::span<const Binding> bindings) override;
  void push_bytes(const void* data, uint32_t bytes) override;

 private:
  /// Vulkan forbids the vertex statistics around mesh draws, so each raster path has its own queries.
  struct TriangleQueries {
    explicit TriangleQueries(const Device& device);
    void reset(VkCommandBuffer commands);
    uint64_t sum() const { return vertex.sum() + (mesh ? mesh->sum() : 0) + computed.mapped<uint32_t>()[0]; }

    Queries vertex;
    std::optional<Queries> mesh;
    /// No query sees a compute shader's, so it adds them up here.
    Buffer computed;
  };

  bool timing() const { return plan_->capture == Capture::picture && device_.adapter().timestamps; }
  TriangleQueries& view_triangles() { return view_->view.cascade ? shadow_triangles_ : triangles_; }
  void prepare_counts();
  void open_pass(std::string_view name);
  void begin_rendering(const std::optional<TargetSpec>& colour, const std::optional<TargetSpec>& depth,
                       VkAttachmentLoadOp load);
  void end_pass();
  void collect(Captured& captured);

  Device& device_;
  VkDescriptorImageInfo canopy_;
  Targets targets_;
  std::vector<Buffer> frame_data_;
  Queries stamps_;
  Queries shaded_;
  /// A resolve of marks shades each sample by itself.
  Queries resolved_;
  TriangleQueries triangles_;
  TriangleQueries shadow_triangles_;

  VkCommandBuffer commands_ = nullptr;
  const FramePlan* plan_ = nullptr;
  const PlannedView* view_ = nullptr;
  /// What every draw of this view is given.
  std::vector<Binding> own_bindings_;
  PassSetup setup_;
  std::vector<std::string> pass_names_;
  bool rendering_ = false;
  /// Empty unless a technique's raster pass is open.
  std::optional<Raster> raster_;
  Queries* counting_triangles_ = nullptr;
};

}  // namespace forestlod::vk
