#include "core/vk/visibility_buffer.hpp"

#include "core/base/error.hpp"

namespace forestlod::vk {

RasterKernel::RasterKernel(Factory& factory, std::string_view path, Defines defines)
    : factory_(&factory), path_(path), defines_(std::move(defines)) {
  defines_.emplace_back("MARKS");
}

VkPipeline RasterKernel::variant(const PassSetup& pass) {
  VkPipeline& pipeline = variants_[pass];
  if (pipeline == nullptr) pipeline = factory_->compute_program(path_, for_samples(defines_, pass));
  return pipeline;
}

ProgramSpec resolve_of_marks(std::string_view surface, Defines defines) {
  defines.emplace_back("RESOLVES_MARKS");
  return {"shaders/common/traversal/resolve.vert", surface, VertexInput::none, std::move(defines)};
}

VisibilityBuffer::VisibilityBuffer(Factory& factory, uint32_t cascade_cell_px)
    : factory_(factory),
      cascade_cell_px_(cascade_cell_px),
      depth_program_(factory.program(resolve_of_marks("shaders/common/traversal/marked_depth.frag"))) {
  if (!factory.device().adapter().compute_raster) {
    throw Unsupported(factory.device().info().name + " has no 64-bit atomics, or cannot shade each sample");
  }
}

void VisibilityBuffer::clear(Frame& frame, const View& view) {
  in_cascade_ = view.cascade.has_value();
  size_ = (glm::uvec2(view.size_px) + cell_px() - 1U) / cell_px();
  const size_t bytes = size_t{size_.x} * size_.y * static_cast<size_t>(frame.setup().samples) *
                       (in_cascade_ ? sizeof(uint32_t) : sizeof(uint64_t));
  std::optional<Buffer>& marks = buffers_.at(in_cascade_);
  if (!marks || marks->bytes < bytes) {
    marks.reset();
    marks = factory_.working_buffer(bytes);
  }
  vkCmdFillBuffer(frame.commands(), marks->handle(), 0, bytes, 0);
}

}  // namespace forestlod::vk
