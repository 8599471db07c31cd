#include "core/vk/depth_pyramid.hpp"

#include "core/vk/traversal_data.hpp"

namespace forestlod::vk {
namespace {

/// The depth target's, then each level's: columns, rows, first cell and level.
std::vector<glm::uvec4> grids_for(glm::uvec2 size_px) {
  std::vector<glm::uvec4> grids{{size_px, 0, 0}};
  uint32_t cells = 0;
  // is_hidden reads the finest level at which three cells span its box.
  do {
    const glm::uvec2 size = (glm::uvec2(grids.back()) + 1U) / 2U;
    grids.emplace_back(size, cells, grids.size() - 1);
    cells += size.x * size.y;
  } while (std::max(grids.back().x, grids.back().y) > 3);
  return grids;
}

}  // namespace

DepthPyramid::DepthPyramid(Factory& factory)
    : factory_(&factory), buffer_(factory.working_buffer(sizeof(glsl::PyramidHeader) + sizeof(float))) {}

void DepthPyramid::build(Frame& frame, const View& view, const Buffer* marks) {
  const std::vector<glm::uvec4> grids = grids_for(view.size_px);
  const glm::uvec4 top = grids.back();
  if (const size_t bytes = sizeof(glsl::PyramidHeader) + (top.z + top.x * top.y) * sizeof(float);
      bytes > buffer_->bytes) {
    buffer_.reset();
    buffer_ = factory_->working_buffer(bytes);
  }
  frame.begin_compute_pass("depth pyramid");
  std::vector<Binding> bindings{{binding::depth, frame.depth()}, {binding::pyramid, *buffer_}};
  Defines defines{"SAMPLES " + std::to_string(view.aa.samples())};
  if (marks != nullptr) {
    bindings.emplace_back(binding::visibility, *marks);
    defines.emplace_back("COMPUTE_RASTER");
  }
  vkCmdBindPipeline(frame.commands(), VK_PIPELINE_BIND_POINT_COMPUTE,
                    factory_->compute_program("shaders/common/traversal/pyramid.comp", defines));
  frame.bind_all(bindings);
  for (size_t level = 1; level < grids.size(); ++level) {
    if (level > 1) barrier(frame.commands());
    frame.push(std::array{grids[level - 1], grids[level]});
    vkCmdDispatch(frame.commands(), divide_up(grids[level].x, 8), divide_up(grids[level].y, 8), 1);
  }
}

}  // namespace forestlod::vk
