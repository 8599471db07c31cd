#pragma once

#include <map>
#include <optional>

#include "core/vk/drawer.hpp"

// The compute rasteriser (after Karis, Stubbe and Wihlidal 2021). Kernels mark each sample with the nearest thing that
// covers it, by one atomic maximum, and a pass over the screen then shades what is left.

namespace forestlod::vk {

/// A compute program that includes shaders/common/traversal/marks.glsl. Each variant is compiled at first use.
class RasterKernel {
 public:
  RasterKernel(Factory& factory, std::string_view path, Defines defines);

  VkPipeline variant(const PassSetup& pass);

 private:
  Factory* factory_;
  std::string_view path_;
  Defines defines_;
  std::map<PassSetup, VkPipeline> variants_;
};

/// Shades the marks. `surface` includes shaders/common/traversal/seen.glsl, and defines `surface()` and `is_own()`.
ProgramSpec resolve_of_marks(std::string_view surface, Defines defines = {});

/// The marks of the view being drawn, as shaders/common/traversal/visibility.glsl lays them out.
class VisibilityBuffer {
 public:
  /// A cascade has a mark for each square of `cascade_cell_px` texels. Throws Unsupported if the device cannot mark.
  VisibilityBuffer(Factory& factory, uint32_t cascade_cell_px);

  /// Starts a view, in the compute pass that is open.
  void clear(Frame& frame, const View& view);

  const Buffer& buffer() const { return *buffers_.at(in_cascade_); }
  glm::uvec2 size() const { return size_; }
  uint32_t cell_px() const { return in_cascade_ ? cascade_cell_px_ : 1; }
  /// What resolves a cascade's marks, which are depths alone.
  Program& depth_program() const { return depth_program_; }

 private:
  Factory& factory_;
  uint32_t cascade_cell_px_;
  Program& depth_program_;
  /// The camera's, then the cascades'. One cannot grow once a view of the same frame has used it.
  std::array<std::optional<Buffer>, 2> buffers_;
  bool in_cascade_ = false;
  glm::uvec2 size_{0};
};

}  // namespace forestlod::vk
