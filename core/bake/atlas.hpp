#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/bake/canvas.hpp"

namespace forestlod {

/// Baked cells, packed for shaders/common/atlas.glsl. Opacity is the covered share of a texel in every mip; shaders
/// dither it, so a cell covers the same area at any distance.
struct Atlas {
  /// Albedo and opacity.
  Texture albedo;
  /// The normal, as 127 + 127 n, and the leaf share.
  Texture normal;
  /// Optional: 0.5 + 0.5 depth / range in red, and opacity in green.
  Texture depth;
  /// Corner and size of each cell, in texels.
  std::vector<glm::vec4> cells;

  static void fields(auto& self, auto& visit) { visit(self.albedo, self.normal, self.depth, self.cells); }
};

/// Calls `bake_cell` for each index, in parallel; it returns an image of that index's size.
/// Sizes are powers of two. Equal square cells form a k x k grid, filled row by row.
Atlas bake_atlas(std::span<const glm::ivec2> sizes, const std::function<Image<BakedTexel>(size_t cell)>& bake_cell,
                 std::optional<float> depth_range_m = {});

}  // namespace forestlod
