#include "core/image/mipmaps.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/image/sampling.hpp"
#include "tests/image/paint.hpp"

namespace forestlod {
namespace {

const Rgba8 green{40, 160, 30, 255};
const Rgba8 clear_magenta{255, 0, 255, 0};

/// Thin needles in all directions, which a plain average dissolves.
Image8 needles(int width, int height, uint64_t seed) {
  Image8 image(width, height, clear_magenta);
  Random random(seed);
  for (int needle = 0; needle < width * height / 150; ++needle) {
    glm::vec2 point = glm::vec2{random.unit(), random.unit()} * glm::vec2(width, height);
    const float angle = random.between(0, pi);
    for (int step = 0; step < 24; ++step, point += glm::vec2(std::cos(angle), std::sin(angle))) {
      image.at((static_cast<int>(point.x) + width) % width, static_cast<int>(point.y) % height) = green;
    }
  }
  return image;
}

double sampled_coverage(const Image8& mip, Wrap wrap) {
  constexpr int samples = 100000;
  const Texture texture{.mips = {mip}, .wrap = wrap};
  int passed = 0;
  for (int i = 0; i < samples; ++i) {
    const glm::vec2 uv(glm::fract(glm::dvec2(0.7548776662466927, 0.5698402909980532) * static_cast<double>(i)));
    passed += sample_alpha(texture, uv) >= alpha_cutoff;
  }
  return static_cast<double>(passed) / samples;
}

TEST(CutoutTexture, KeepsItsFilteredCoverageDownTo8By8) {
  for (const Wrap wrap : {Wrap::repeat, Wrap::clamp}) {
    for (const glm::ivec2 size : {glm::ivec2(256, 256), glm::ivec2(301, 217)}) {
      const Texture texture = cutout_texture(needles(size.x, size.y, 1), wrap);
      EXPECT_EQ(texture.mips.size(), size.x == 256 ? 6 : 5);
      const double finest = sampled_coverage(texture.mips[0], wrap);
      for (const Image8& mip : texture.mips) EXPECT_NEAR(sampled_coverage(mip, wrap) / finest, 1, 0.04) << mip.width;
    }
  }
}

TEST(CutoutTexture, EndsWhereCoverageCannotBeKept) {
  const Image8 stripes = paint(64, 64, [](int x, int) { return x % 4 < 2 ? green : clear_magenta; });
  EXPECT_EQ(cutout_texture(stripes, Wrap::repeat).mips.size(), 2);
}

TEST(CutoutTexture, KeepsTheFinestAlphaAndNoTraceOfTheColourUnderIt) {
  EXPECT_TRUE(rc::check([](uint64_t seed, bool repeat) {
    const Image8 image = needles(*rc::gen::inRange(25, 100), *rc::gen::inRange(25, 100), seed);
    const Texture texture = cutout_texture(image, repeat ? Wrap::repeat : Wrap::clamp);
    int wrong = 0;
    for (size_t i = 0; i < image.pixels.size(); ++i) wrong += texture.mips[0].pixels[i].a != image.pixels[i].a;
    for (const Image8& mip : texture.mips) {
      for (const Rgba8 texel : mip.pixels) wrong += glm::ivec3(texel) != glm::ivec3(green);
    }
    RC_ASSERT(wrong == 0);
  }));
}

TEST(CutoutTexture, BleedsTheNearestColour) {
  const Rgba8 red{200, 0, 0, 255};
  const Image8 image = paint(32, 32, [&](int x, int) { return x == 7 ? green : x == 15 ? red : clear_magenta; });
  EXPECT_EQ(cutout_texture(image, Wrap::clamp).mips[0].at(8, 3), Rgba8(40, 160, 30, 0));
}

TEST(CutoutTexture, TakesOneTexelOrAnEmptyImage) {
  EXPECT_EQ(cutout_texture(Image8(1, 1, green), Wrap::clamp).mips.size(), 1);
  EXPECT_EQ(cutout_texture(Image8(16, 16, clear_magenta), Wrap::clamp).mips.back().at(3, 3), Rgba8(0));
}

TEST(OpaqueTexture, AveragesInLinearLight) {
  const Texture texture =
      opaque_texture(paint(8, 2, [](int x, int) { return Rgba8(x % 2 == 1 ? 255 : 0); }), Wrap::repeat);
  ASSERT_EQ(texture.mips.size(), 4);
  EXPECT_EQ(texture.mips[0].at(0, 0), Rgba8(0, 0, 0, 255));
  EXPECT_EQ(texture.mips[3].at(0, 0), Rgba8(188, 188, 188, 255));
}

TEST(OpaqueTexture, EndsInTheMeanColourAtAnySize) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    const Image8 image = noise_image(*rc::gen::inRange(1, 40), *rc::gen::inRange(1, 40), seed);
    glm::vec4 sum(0);
    for (const Rgba8 texel : image.pixels) sum += decode_srgb(texel);
    const Image8 last = opaque_texture(image, Wrap::repeat).mips.back();
    RC_ASSERT(last.pixels.size() == 1U);
    RC_ASSERT(std::abs(last.at(0, 0).g - encode_srgb(sum / static_cast<float>(image.pixels.size())).g) <= 1);
  }));
}

}  // namespace
}  // namespace forestlod
