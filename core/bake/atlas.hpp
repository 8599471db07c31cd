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
  /// Optional: 0.5 + 0.5 depth / range in red, opacity in green, and the bare wood's depth in blue.
  Texture depth;
  /// Where the leaves fall: the share that shows a leaf at each of `recorded_drops`, then the order of turning.
  Texture leaves_left;
  /// Where they fall and there is wood: its albedo times its opacity, then its opacity, with no leaves before it.
  Texture bare_wood;
  /// Corner and size of each cell, in texels.
  std::vector<glm::vec4> cells;

  static void fields(auto& self, auto& visit) {
    visit(self.albedo, self.normal, self.depth, self.leaves_left, self.bare_wood, self.cells);
  }
};

struct AtlasTexture {
  const char* kind;
  const Texture* texture;
};

/// Those that it has.
std::vector<AtlasTexture> textures_of(const Atlas& atlas);

/// LEAVES_LEFT and BARE_WOOD, for those of the two textures that it has.
std::vector<std::string> layer_defines(const Atlas& atlas);

/// The next mip of a cell.
Image<BakedTexel> halve(const Image<BakedTexel>& fine);

/// The optional textures of an Atlas.
struct AtlasLayers {
  bool leaves_left = false;
  bool bare_wood = false;
  std::optional<float> depth_range_m;
};

/// Calls `bake_cell` for each index, in parallel; it returns an image of that index's size.
/// Sizes are powers of two. Equal square cells form a k x k grid, filled row by row.
Atlas bake_atlas(std::span<const glm::ivec2> sizes, const std::function<Image<BakedTexel>(size_t cell)>& bake_cell,
                 const AtlasLayers& layers = {});

/// The finest mips, packed again with each cell's edge repeated `texels` times around it, for samplers that do not stay
/// inside a cell.
Atlas with_gutters(const Atlas& atlas, int texels);

}  // namespace forestlod
