#include "core/tree/import/make_material.hpp"

#include <algorithm>

#include "core/image/colour.hpp"
#include "core/image/mipmaps.hpp"
#include "core/tree/import/mesh_tools.hpp"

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

}  // namespace

Material make_material(const SourceMaterial& source, Tissue tissue, std::span<const Mesh> meshes) {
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
  return {source.name, opaque_texture(std::move(image), source.wrap), tissue, false};
}

}  // namespace forestlod
