#include "core/tree/import/make_material.hpp"

#include <algorithm>

#include "core/base/random.hpp"
#include "core/image/mipmaps.hpp"
#include "core/image/sampling.hpp"
#include "core/tree/import/maps.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/paint/normal_map.hpp"

namespace forestlod {
namespace {

bool is_hole(Rgba8 texel) { return texel.a < alpha_cutoff * 255; }

/// A summed-area table: the holes above and to the left of each texel corner.
Image<int> count_holes(const Image8& image) {
  Image<int> sums(image.width + 1, image.height + 1);
  for (int y = 0; y < image.height; ++y) {
    int in_row = 0;
    for (int x = 0; x < image.width; ++x) {
      in_row += is_hole(image.at(x, y));
      sums.at(x + 1, y + 1) = sums.at(x + 1, y) + in_row;
    }
  }
  return sums;
}

/// The first texel under `low` to `high`, and the one after the last. All of them where the range crosses a seam.
glm::ivec2 texels_under(float low, float high, int size, Wrap wrap) {
  const float tile = wrap == Wrap::repeat ? std::floor(low) : 0;
  if (wrap == Wrap::repeat && high > tile + 1) return {0, size};
  const glm::vec2 range = glm::clamp(glm::vec2(low, high) - tile, 0.0F, 1.0F) * static_cast<float>(size);
  const int first = std::min(static_cast<int>(range.x), size - 1);
  return {first, std::max(first + 1, static_cast<int>(std::ceil(range.y)))};
}

/// By the box about each triangle, so it errs towards yes. Bark often shares an atlas with cut-out leaves.
bool has_holes_under(const Image8& image, Wrap wrap, std::span<const Mesh> meshes) {
  const Image<int> sums = count_holes(image);
  for (const Mesh& mesh : meshes) {
    for (size_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
      Box box;
      for (size_t corner = 0; corner < 3; ++corner) box.add({corner_of(mesh, triangle, corner).uv, 0});
      const glm::ivec2 x = texels_under(box.low.x, box.high.x, image.width, wrap);
      const glm::ivec2 y = texels_under(box.low.y, box.high.y, image.height, wrap);
      if (sums.at(x[1], y[1]) - sums.at(x[0], y[1]) > sums.at(x[1], y[0]) - sums.at(x[0], y[0])) return true;
    }
  }
  return false;
}

/// The cells of a grid over `image` that the meshes show, from about a million points spread over them.
Image<uint8_t> shown_cells(const Image8& image, Wrap wrap, std::span<const Mesh> meshes) {
  const glm::ivec2 size = glm::min(glm::ivec2(image.width, image.height), 256);
  const auto for_each_triangle = [&](auto visit) {
    for (const Mesh& mesh : meshes) {
      for (size_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
        const auto uv = [&](size_t corner) { return glm::dvec2(corner_of(mesh, triangle, corner).uv); };
        visit(uv(0), glm::dmat2(uv(1) - uv(0), uv(2) - uv(0)));
      }
    }
  };
  double area = 1e-12;
  for_each_triangle([&](glm::dvec2 /*first*/, const glm::dmat2& edges) { area += std::abs(determinant(edges)); });

  Image<uint8_t> shown(size.x, size.y);
  Random random(1);
  for_each_triangle([&](glm::dvec2 first, const glm::dmat2& edges) {
    for (auto points = 1 + static_cast<int>(16 * size.x * size.y * std::abs(determinant(edges)) / area); points > 0;
         --points) {
      const glm::dvec2 weights{random.unit(), random.unit()};
      const glm::dvec2 uv = first + edges * (weights.x + weights.y > 1 ? 1.0 - weights : weights);
      const glm::dvec2 inside = wrap == Wrap::repeat ? glm::fract(uv) : glm::clamp(uv, 0.0, 1.0);
      const glm::ivec2 cell = glm::min(glm::ivec2(inside * glm::dvec2(size)), size - 1);
      shown.at(cell.x, cell.y) = 1;
    }
  });
  return shown;
}

/// Enlarged to `size`. Under holes, where painters leave black, it has the mean of the rest, or its mips would darken.
Image<uint8_t> translucency_at(const SourceMaterial& source, glm::ivec2 size) {
  Image8 grey(source.translucency.width, source.translucency.height);
  std::ranges::transform(source.translucency.pixels, grey.pixels.begin(), [](uint8_t code) { return Rgba8(code); });
  Image<uint8_t> map = channel_of(enlarged(grey, size, source.wrap), Channel::red, 1);
  const auto for_each_texel = [&](auto visit) {
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const glm::vec2 uv = (glm::vec2(x, y) + 0.5F) / glm::vec2(size);
        visit(map.at(x, y), sample_bilinear(source.image, source.wrap, uv, decode_unorm).a < alpha_cutoff);
      }
    }
  };
  glm::dvec2 sum(0);
  for_each_texel([&](uint8_t code, bool in_hole) { sum += in_hole ? glm::dvec2(0) : glm::dvec2(code, 1); });
  for_each_texel([&](uint8_t& code, bool in_hole) {
    if (in_hole && sum.y > 0) code = static_cast<uint8_t>(std::lround(sum.x / sum.y));
  });
  return map;
}

Texture make_normals(const SourceMaterial& source, Tissue tissue) {
  const Image<uint8_t>& translucency = source.translucency;
  if (tissue == Tissue::wood || translucency.pixels.empty())
    return source.normal.pixels.empty() ? Texture() : normal_texture(source.normal, source.wrap);
  const glm::ivec2 size(std::max(source.normal.width, translucency.width),
                        std::max(source.normal.height, translucency.height));
  return normal_texture(source.normal.pixels.empty() ? Image8(size.x, size.y, encode_normal({0, 0, 1}))
                                                     : enlarged(source.normal, size, source.wrap),
                        source.wrap, translucency_at(source, size));
}

Material coloured_material(const SourceMaterial& source, Tissue tissue, std::span<const Mesh> meshes) {
  Image8 image = source.image;
  if (source.factor != glm::vec3(1)) {
    for (Rgba8& texel : image.pixels) texel = encode_srgb(decode_srgb(texel) * glm::vec4(source.factor, 1));
  }
  if (std::ranges::any_of(image.pixels, is_hole)) {
    Texture cutout = cutout_texture(std::move(image), source.wrap);
    if (has_holes_under(source.image, source.wrap, meshes)) return {source.name, std::move(cutout), tissue, true};
    // What lay under the holes is gone from this one, and so stays out of the mips.
    image = std::move(cutout.mips.front());
  }
  // Bark and leaves often share one image, and would tint each other from afar.
  const Image<uint8_t> shown = shown_cells(image, source.wrap, meshes);
  return {source.name, partly_shown_texture(std::move(image), source.wrap, shown), tissue, false};
}

}  // namespace

Material make_material(const SourceMaterial& source, Tissue tissue, std::span<const Mesh> meshes) {
  Material material = coloured_material(source, tissue, meshes);
  material.normal = make_normals(source, tissue);
  return material;
}

}  // namespace forestlod
