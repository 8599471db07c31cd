#include "core/tree/paint/leaf_outline.hpp"

namespace forestlod {
namespace {

/// Completes an outline that runs up the right side, from the midrib to the midrib.
LeafOutline mirrored(LeafOutline outline) {
  for (size_t index = outline.points.size() - 2; index > 0; --index) {
    outline.points.push_back(outline.points[index] * glm::vec2(-1, 1));
  }
  return outline;
}

}  // namespace

LeafOutline leaf_outline(LeafStyle style) {
  if (style == LeafStyle::lobed) {
    return mirrored({.points = {{0, 0},
                                {0.2F, 0.22F},
                                {0.2F, 0.31F},
                                {0.13F, 0.37F},
                                {0.33F, 0.49F},
                                {0.31F, 0.61F},
                                {0.17F, 0.6F},
                                {0.29F, 0.78F},
                                {0.21F, 0.86F},
                                {0.11F, 0.83F},
                                {0.09F, 0.96F},
                                {0, 1}},
                     .hub = {0, 0.45F},
                     .vein_ends = {{0.19F, 0.27F}, {0.31F, 0.55F}, {0.24F, 0.81F}}});
  }
  return mirrored(
      {.points = {{0, 0.3F}, {0.19F, 0.31F}, {0.32F, 0.43F}, {0.35F, 0.6F}, {0.28F, 0.77F}, {0.13F, 0.89F}, {0, 1}},
       .hub = {0, 0.6F},
       .vein_ends = {{0.31F, 0.56F}, {0.26F, 0.72F}, {0.16F, 0.84F}}});
}

}  // namespace forestlod
