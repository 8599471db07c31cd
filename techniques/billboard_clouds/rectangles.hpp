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

/// Least-area rectangles on `plane`, facing as it does, that between them hold each projected face once.
/// A group is split wherever that saves more than `quad_cost_m2`.
std::vector<Rectangle> fit_rectangles(std::span<const Face> faces, const Plane& plane, float quad_cost_m2);

}  // namespace forestlod::billboard_clouds
