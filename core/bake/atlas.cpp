#include "core/bake/atlas.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/image/colour.hpp"

namespace forestlod {
namespace {

int short_side(glm::ivec2 size) { return std::min(size.x, size.y); }
int round_up(int value, int step) { return (value + step - 1) / step * step; }

struct Packing {
  std::vector<glm::ivec2> corners;
  glm::ivec2 size{1};
};

/// Shelves, tallest first. An `aligned` cell starts at a multiple of its short side, so it has whole texels in each of
/// its mips.
Packing pack(std::span<const glm::ivec2> sizes, bool aligned) {
  const auto step_of = [&](glm::ivec2 size) { return aligned ? short_side(size) : 1; };
  double area = 0;
  int widest = 1;
  int step = 1;
  for (const glm::ivec2 size : sizes) {
    area += size.x * size.y;
    widest = std::max(widest, size.x);
    step = std::max(step, step_of(size));
  }
  const int width = round_up(std::max(widest, static_cast<int>(std::ceil(std::sqrt(area)))), step);
  std::vector<size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t cell) { return std::pair(-sizes[cell].y, -sizes[cell].x); });

  Packing packing{std::vector<glm::ivec2>(sizes.size())};
  glm::ivec2 next(0);
  int bottom = 0;
  for (const size_t cell : order) {
    next.x = round_up(next.x, step_of(sizes[cell]));
    if (next.x + sizes[cell].x > width) next = {0, bottom};
    packing.corners[cell] = next;
    next.x += sizes[cell].x;
    bottom = std::max(bottom, next.y + sizes[cell].y);
  }
  packing.size = {width, round_up(std::max(bottom, 1), step)};
  return packing;
}

/// The cell's mips, no longer weighted by opacity. An empty texel takes the next mip's values, which the filter blends
/// in.
std::vector<Image<BakedTexel>> filterable_mips(Image<BakedTexel> finest) {
  std::vector<Image<BakedTexel>> mips{std::move(finest)};
  while (short_side({mips.back().width, mips.back().height}) > 1) mips.push_back(halve(mips.back()));
  BakedTexel whole;
  for (const BakedTexel& texel : mips.back().pixels) whole.add(texel, 1);
  BakedTexel mean;
  if (whole.opacity > 0) mean.add(whole, 1 / whole.opacity);

  for (size_t level = mips.size(); level-- > 0;) {
    for (int y = 0; y < mips[level].height; ++y) {
      for (int x = 0; x < mips[level].width; ++x) {
        BakedTexel& texel = mips[level].at(x, y);
        BakedTexel plain;
        if (texel.opacity > 0) {
          plain.add(texel, 1 / texel.opacity);
        } else {
          plain = level + 1 < mips.size() ? mips[level + 1].at(x / 2, y / 2) : mean;
        }
        plain.opacity = texel.opacity;
        texel = plain;
      }
    }
  }
  return mips;
}

Texture blank_texture(glm::ivec2 size, int mips, Encoding encoding) {
  Texture texture{.encoding = encoding, .wrap = Wrap::clamp};
  for (int level = 0; level < mips; ++level) texture.mips.emplace_back(size.x >> level, size.y >> level);
  return texture;
}

void store(Atlas& atlas, size_t level, glm::ivec2 corner, const Image<BakedTexel>& mip, const AtlasLayers& layers) {
  for (int y = 0; y < mip.height; ++y) {
    for (int x = 0; x < mip.width; ++x) {
      const BakedTexel& texel = mip.at(x, y);
      const auto in = [&](Texture& texture) -> Rgba8& { return texture.mips[level].at(corner.x + x, corner.y + y); };
      in(atlas.albedo) = encode_srgb({texel.albedo, texel.opacity});
      in(atlas.normal) = encode_unorm({(texel.normal + 1.0F) * (127.0F / 255), texel.leaf_share});
      if (layers.depth_range_m) {
        const glm::vec2 depths_m(texel.depth_m, texel.bare_opacity > 0 ? texel.bare_depth_m / texel.bare_opacity : 0);
        const glm::vec2 stored = 0.5F + 0.5F * depths_m / *layers.depth_range_m;
        in(atlas.depth) = encode_unorm({stored.x, texel.opacity, stored.y, 1});
      }
      if (layers.leaves_left) {
        const float turn_order = texel.leaf_share > 0 ? texel.turn_order / texel.leaf_share : 0.5F;
        in(atlas.leaves_left) = encode_unorm({texel.leaves_left * texel.opacity, turn_order});
      }
      if (layers.bare_wood)
        in(atlas.bare_wood) = encode_srgb(glm::vec4(texel.bare_albedo, texel.bare_opacity) * texel.opacity);
    }
  }
}

}  // namespace

Image<BakedTexel> halve(const Image<BakedTexel>& fine) {
  Image<BakedTexel> coarse(fine.width / 2, fine.height / 2);
  for (int y = 0; y < fine.height; ++y) {
    for (int x = 0; x < fine.width; ++x) coarse.at(x / 2, y / 2).add(fine.at(x, y), 0.25F);
  }
  return coarse;
}

std::vector<AtlasTexture> textures_of(const Atlas& atlas) {
  std::vector<AtlasTexture> all{{"albedo", &atlas.albedo},
                                {"normal", &atlas.normal},
                                {"depth", &atlas.depth},
                                {"leaves_left", &atlas.leaves_left},
                                {"bare_wood", &atlas.bare_wood}};
  std::erase_if(all, [](const AtlasTexture& entry) { return entry.texture->mips.empty(); });
  return all;
}

std::vector<std::string> layer_defines(const Atlas& atlas) {
  std::vector<std::string> defines;
  if (!atlas.leaves_left.mips.empty()) defines.emplace_back("LEAVES_LEFT");
  if (!atlas.bare_wood.mips.empty()) defines.emplace_back("BARE_WOOD");
  return defines;
}

Atlas bake_atlas(std::span<const glm::ivec2> sizes, const std::function<Image<BakedTexel>(size_t)>& bake_cell,
                 const AtlasLayers& layers) {
  const Packing packing = pack(sizes, true);
  int mips = 1;
  for (const glm::ivec2 size : sizes)
    mips = std::max<int>(mips, std::bit_width(static_cast<unsigned>(short_side(size))));
  Atlas atlas{blank_texture(packing.size, mips, Encoding::srgb), blank_texture(packing.size, mips, Encoding::linear)};
  if (layers.depth_range_m) atlas.depth = atlas.normal;
  if (layers.leaves_left) atlas.leaves_left = atlas.normal;
  if (layers.bare_wood) atlas.bare_wood = atlas.albedo;
  atlas.cells.resize(sizes.size());

  parallel_for(sizes.size(), [&](size_t cell) {
    atlas.cells[cell] = {packing.corners[cell], sizes[cell]};
    const std::vector<Image<BakedTexel>> cell_mips = filterable_mips(bake_cell(cell));
    for (size_t level = 0; level < cell_mips.size(); ++level) {
      store(atlas, level, packing.corners[cell] >> static_cast<int>(level), cell_mips[level], layers);
    }
  });
  return atlas;
}

Atlas with_gutters(const Atlas& atlas, int texels) {
  std::vector<glm::ivec2> sizes;
  sizes.reserve(atlas.cells.size());
  for (const glm::ivec4 cell : atlas.cells) sizes.push_back(glm::ivec2(cell.z, cell.w) + 2 * texels);
  const Packing packing = pack(sizes, false);
  Atlas spaced;
  for (size_t cell = 0; cell < sizes.size(); ++cell)
    spaced.cells.emplace_back(packing.corners[cell] + texels, sizes[cell] - 2 * texels);
  for (const auto texture : {&Atlas::albedo, &Atlas::normal, &Atlas::depth, &Atlas::leaves_left, &Atlas::bare_wood}) {
    const Texture& from = atlas.*texture;
    if (from.mips.empty()) continue;
    Image8& to = (spaced.*texture = blank_texture(packing.size, 1, from.encoding)).mips.front();
    for (size_t cell = 0; const glm::ivec4 old : atlas.cells) {
      const glm::ivec2 corner(spaced.cells[cell++]);
      for (int y = -texels; y < old.w + texels; ++y) {
        for (int x = -texels; x < old.z + texels; ++x) {
          to.at(corner.x + x, corner.y + y) =
              from.mips.front().at(old.x + std::clamp(x, 0, old.z - 1), old.y + std::clamp(y, 0, old.w - 1));
        }
      }
    }
  }
  return spaced;
}

}  // namespace forestlod
