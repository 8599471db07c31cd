#include <gtest/gtest.h>

#include "core/image/sampling.hpp"
#include "tests/image/paint.hpp"

namespace forestlod {
namespace {

TEST(Colour, FollowsTheSrgbCurve) {
  EXPECT_NEAR(linear_from_srgb[10], 0.0030353, 1e-6);
  EXPECT_NEAR(linear_from_srgb[128], 0.2158605, 1e-6);
  EXPECT_EQ(encode_srgb({0.18F, 0.5F, 7, 0.5F}), Rgba8(118, 188, 255, 128));
  EXPECT_EQ(encode_srgb({-1, std::nanf(""), 0, 2}), Rgba8(0, 0, 0, 255));
}

TEST(Colour, EveryCodeSurvivesARoundTrip) {
  for (int code = 0; code < 256; ++code) {
    const Rgba8 pixel(static_cast<uint8_t>(code));
    EXPECT_EQ(encode_srgb(decode_srgb(pixel)), pixel);
    EXPECT_EQ(encode_unorm(decode_unorm(pixel)), pixel);
  }
}

TEST(Sampling, FiltersBetweenTexelCentresAndWraps) {
  Texture texture{.mips = {paint(2, 2, [](int x, int y) { return Rgba8(x == 1 && y == 0 ? 255 : 0); })}};
  EXPECT_FLOAT_EQ(sample_alpha(texture, {0.75F, 0.25F}), 1);
  EXPECT_FLOAT_EQ(sample_alpha(texture, {-1.25F, 3.25F}), 1);
  EXPECT_FLOAT_EQ(sample_alpha(texture, {0.375F, 0.25F}), 0.25F);
  EXPECT_FLOAT_EQ(sample_alpha(texture, {1, 0}), 0.25F);
  EXPECT_FLOAT_EQ(sample_colour(texture, {0.5F, 0.25F}).r, 0.5F);
  texture.wrap = Wrap::clamp;
  EXPECT_FLOAT_EQ(sample_alpha(texture, {1, 0}), 1);
  EXPECT_FLOAT_EQ(sample_alpha(texture, {-1.25F, 0.25F}), 0);
}

}  // namespace
}  // namespace forestlod
