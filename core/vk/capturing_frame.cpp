#include "core/vk/capturing_frame.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/base/error.hpp"
#include "core/render/cascades.hpp"
#include "core/vk/traversal_data.hpp"

namespace forestlod::vk {

CapturingFrame::TriangleQueries::TriangleQueries(const Device& device)
    : vertex(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT),
      computed(device, sizeof(uint32_t), Access::host_reads) {
  if (device.info().mesh_shaders) mesh.emplace(device, VK_QUERY_TYPE_MESH_PRIMITIVES_GENERATED_EXT);
}

void CapturingFrame::TriangleQueries::reset(VkCommandBuffer commands) {
  vertex.reset(commands);
  if (mesh) mesh->reset(commands);
  computed.mapped<uint32_t>()[0] = 0;
}

CapturingFrame::CapturingFrame(Device& device, VkDescriptorImageInfo canopy)
    : device_(device),
      canopy_(canopy),
      targets_(device),
      stamps_(device, VK_QUERY_TYPE_TIMESTAMP),
      shaded_(device, VK_QUERY_TYPE_OCCLUSION),
      resolved_(device, VK_QUERY_TYPE_OCCLUSION),
      triangles_(device),
      shadow_triangles_(device) {
  while (frame_data_.size() < max_views) frame_data_.emplace_back(device, sizeof(glsl::FrameData), Access::host_writes);
}

void CapturingFrame::start(const FramePlan& plan) {
  plan_ = &plan;
  commands_ = device_.begin();
  if (plan.resized) targets_.clear();
  pass_names_.clear();
  rendering_ = false;
  counting_triangles_ = nullptr;
  if (timing()) {
    stamps_.reset(commands_);
    stamps_.stamp(commands_);
  }
  if (plan.capture == Capture::counts) prepare_counts();
}

void CapturingFrame::prepare_counts() {
  shaded_.reset(commands_);
  resolved_.reset(commands_);
  triangles_.reset(commands_);
  shadow_triangles_.reset(commands_);
  for (const PlannedView& planned : plan_->views) {
    const DeviceImage& counts = targets_.use(commands_, planned.counts, VK_IMAGE_LAYOUT_GENERAL);
    const VkClearColorValue zero{};
    vkCmdClearColorImage(commands_, counts.image.get(), VK_IMAGE_LAYOUT_GENERAL, &zero, 1, &counts.range);
    barrier(commands_);
  }
}

void CapturingFrame::enter(const PlannedView& planned) {
  view_ = &planned;
  open_pass(planned.pass_name("ground and sky"));
  const Buffer& data = frame_data_.at(planned.view.index());
  data.mapped<glsl::FrameData>()[0] = planned.data;
  own_bindings_ = {{binding::frame, data}, {binding::canopy, canopy_}};
  if (planned.setup.counting) {
    VkImageView counts = targets_.use(commands_, planned.counts, VK_IMAGE_LAYOUT_GENERAL).view.get();
    own_bindings_.emplace_back(binding::fragment_counts,
                               VkDescriptorImageInfo{nullptr, counts, VK_IMAGE_LAYOUT_GENERAL});
    own_bindings_.emplace_back(binding::computed_triangles, view_triangles().computed);
  }
  if (const auto maps = plan_->shadow_maps(); maps && !planned.view.cascade) {
    own_bindings_.emplace_back(binding::shadow_maps, targets_.to_compare(commands_, *maps));
  }
  setup_ = planned.setup.as(PassKind::lit);
  begin_rendering(planned.colour, planned.depth, VK_ATTACHMENT_LOAD_OP_CLEAR);
  vkCmdSetDepthBias(commands_, 0, 0, -shadow_slope_bias);
}

void CapturingFrame::resolve(const PlannedResolve& resolve, Program& program) {
  open_pass("resolve");
  const Binding drawn(binding::albedo, targets_.to_fetch(commands_, *view_->colour));
  const Binding history(binding::normal, targets_.to_fetch(commands_, resolve.history));
  const Binding depth(binding::depth, targets_.to_fetch(commands_, view_->depth));
  setup_ = resolve.setup;
  begin_rendering(resolve.target, std::nullopt, VK_ATTACHMENT_LOAD_OP_DONT_CARE);
  use_uncounted(program);
  bind({drawn, history, depth});
  vkCmdDraw(commands_, 3, 1, 0, 0);
}

void CapturingFrame::begin_rendering(const std::optional<TargetSpec>& colour, const std::optional<TargetSpec>& depth,
                                     VkAttachmentLoadOp load) {
  const auto attachment = [&](const std::optional<TargetSpec>& spec) {
    constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
    return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = spec ? targets_.use(commands_, *spec, layout).view.get() : nullptr,
                                     .imageLayout = layout,
                                     .loadOp = load,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  };
  const VkRenderingAttachmentInfo colour_attachment = attachment(colour);
  const VkRenderingAttachmentInfo depth_attachment = attachment(depth);
  const glm::ivec2 corner = view_->corner_px;
  const glm::uvec2 size = view_->view.size_px;
  const VkRect2D area{{corner.x, corner.y}, {size.x, size.y}};
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = area,
                             .layerCount = 1,
                             .colorAttachmentCount = colour ? 1U : 0U,
                             .pColorAttachments = &colour_attachment,
                             .pDepthAttachment = depth ? &depth_attachment : nullptr};
  vkCmdBeginRendering(commands_, &info);
  const glm::vec4 box(corner, size);
  const VkViewport viewport{box.x, box.y, box.z, box.w, 0, 1};
  vkCmdSetViewport(commands_, 0, 1, &viewport);
  vkCmdSetScissor(commands_, 0, 1, &area);
  rendering_ = true;
}

void CapturingFrame::end_pass() {
  shaded_.end(commands_);
  resolved_.end(commands_);
  if (counting_triangles_ != nullptr) std::exchange(counting_triangles_, nullptr)->end(commands_);
  if (std::exchange(rendering_, false)) vkCmdEndRendering(commands_);
  raster_.reset();
  if (timing() && !pass_names_.empty()) stamps_.stamp(commands_);
}

void CapturingFrame::open_pass(std::string_view name) {
  end_pass();
  barrier(commands_);
  pass_names_.emplace_back(name);
}

void CapturingFrame::begin_compute_pass(std::string_view name) { open_pass(view_->pass_name(name)); }

void CapturingFrame::begin_pass(std::string_view name, PassKind kind, Raster raster) {
  open_pass(view_->pass_name(name));
  setup_ = view_->setup.as(kind);
  begin_rendering(view_->colour, view_->depth, VK_ATTACHMENT_LOAD_OP_LOAD);
  vkCmdSetDepthBias(commands_, 0, 0, -view_->tree_slope_bias);
  raster_ = raster;
  if (!setup_.counting) return;
  if (setup_.kind != PassKind::depth_only) {
    (raster == Raster::compute ? resolved_ : shaded_).begin(commands_, VK_QUERY_CONTROL_PRECISE_BIT);
  }
  if (raster == Raster::compute) {
    setup_.counting = false;
    return;
  }
  counting_triangles_ = raster == Raster::mesh ? &view_triangles().mesh.value() : &view_triangles().vertex;
  counting_triangles_->begin(commands_);
}

void CapturingFrame::use(Program& program) {
  if (!raster_ || program.mesh_shader() != (raster_ == Raster::mesh)) {
    throw std::logic_error("a program needs a pass of its own raster path, or its triangles would go uncounted");
  }
  use_uncounted(program);
}

void CapturingFrame::use_uncounted(Program& program) {
  vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, program.variant(setup_));
}

void CapturingFrame::bind_all(std::span<const Binding> bindings) {
  std::array<VkWriteDescriptorSet, binding::vulkan_count> writes{};
  uint32_t count = 0;
  const auto add = [&](const Binding& entry) {
    if (entry.buffer.buffer == nullptr && entry.image.imageView == nullptr) return;
    if (const uint32_t limit = device_.adapter().limits.maxStorageBufferRange; entry.buffer.range > limit) {
      throw Unsupported(fmt::format("a buffer of {} bytes is over this device's {}", entry.buffer.range, limit));
    }
    writes.at(count++) = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                          .dstBinding = entry.number,
                          .descriptorCount = 1,
                          .descriptorType = descriptor_type_of(entry.number),
                          .pImageInfo = &entry.image,
                          .pBufferInfo = &entry.buffer};
  };
  for (const Binding& entry : own_bindings_) add(entry);
  for (const Binding& entry : bindings) add(entry);
  device_.push_descriptors(commands_, rendering_ ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE,
                           device_.layout(), 0, count, writes.data());
}

void CapturingFrame::push_bytes(const void* data, uint32_t bytes) {
  vkCmdPushConstants(commands_, device_.layout(), VK_SHADER_STAGE_ALL, 0, bytes, data);
}

void CapturingFrame::submit() {
  end_pass();
  device_.submit();
}

Captured CapturingFrame::finish() {
  submit();
  Captured captured;
  captured.submitted = Captured::Clock::now();
  device_.wait();
  captured.completed = Captured::Clock::now();
  collect(captured);
  return captured;
}

void CapturingFrame::collect(Captured& captured) {
  if (plan_->capture != Capture::none) captured.image = targets_.read<Rgba8>(plan_->result());
  if (plan_->capture == Capture::counts) {
    const uint64_t shaded = shaded_.sum() + resolved_.sum() * static_cast<uint64_t>(plan_->camera().setup.samples);
    set_counts(captured, *plan_, {triangles_.sum(), shadow_triangles_.sum(), shaded},
               [&](const TargetSpec& spec) { return targets_.read<uint32_t>(spec); });
  }
  if (timing()) captured.set_timestamps(pass_names_, stamps_.results(), device_.adapter().limits.timestampPeriod);
}

}  // namespace forestlod::vk
