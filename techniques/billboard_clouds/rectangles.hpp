#pragma once

#include <span>
#include <vector>

#include "techniques/billboard_clouds/face.hpp"

namespace forestlod::billboard_clouds {

struct Rectangle {
  Quad quad;
  /// Indices of the faces that it holds.
  std::vector<uint32_t> faces;
};

struct RectangleFit {
  /// A group is split wherever that saves more area than this.
  float quad_cost_m2 = 0;
  /// A cut through a solid surface would show as a seam.
  bool only_at_gaps = false;
  /// A rectangle is not turned so that a corner dips under this height.
  float floor_m = std::numeric_limits<float>::lowest();
};

/// Least-area rectangles on `plane`, facing as it does, that between them hold each projected face once.
std::vector<Rectangle> fit_rectangles(std::span<const Face> faces, const Plane& plane, const RectangleFit& fit);

}  // namespace forestlod::billboard_clouds
