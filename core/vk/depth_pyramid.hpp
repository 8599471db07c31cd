#pragma once

#include <optional>

#include "core/vk/drawer.hpp"

namespace forestlod::vk {

/// The farthest depth in each square of a frame, at every scale (Greene, Kass and Miller 1993), for culling.glsl.
class DepthPyramid {
 public:
  explicit DepthPyramid(Factory& factory);

  /// From what the frame has drawn so far, in passes of its own. Nothing recorded for this frame may have read it yet.
  /// `marks` are a VisibilityBuffer's, or null.
  void build(Frame& frame, const View& view, const Buffer* marks);
  /// It can be bound before it is built, but not read.
  const Buffer& buffer() const { return *buffer_; }

 private:
  Factory* factory_;
  std::optional<Buffer> buffer_;
};

}  // namespace forestlod::vk
