#include <gtest/gtest.h>

#include "core/image/sampling.hpp"
#include "core/tree/import/make_material.hpp"

namespace forestlod {
namespace {

TEST(ImportedMaterial, ThePartOfAnImageThatItsMeshesDoNotShowStaysOutOfTheMips) {
  const Rgba8 green(20, 140, 30, 255);
  Image8 atlas(512, 512, {255, 0, 255, 255});
  for (int y = 0; y < 200; ++y) std::fill_n(&atlas.at(0, y), 200, green);
  // One tile to the right, so that wrapping is used.
  const Mesh leaf{{{.uv = {1.02, 0.02}}, {.uv = {1.37, 0.05}}, {.uv = {1.1, 0.37}}}, {0, 1, 2}};
  const Texture texture = make_material({.image = atlas}, Tissue::leaf, {&leaf, 1}).albedo;

  EXPECT_EQ(texture.mips.front().pixels, atlas.pixels);
  ASSERT_EQ(texture.mips.size(), 5);
  for (const Image8& mip : texture.mips) {
    for (const Vertex& corner : leaf.vertices) {
      EXPECT_EQ(encode_srgb(sample_bilinear(mip, texture.wrap, corner.uv, decode_srgb)), green) << mip.width;
    }
  }
}

}  // namespace
}  // namespace forestlod
