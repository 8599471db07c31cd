#include "core/image/flip.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>

#include "tests/image/paint.hpp"

namespace forestlod {
namespace {

const Rgba8 black{0, 0, 0, 255};
const Rgba8 white{255};

Image8 flat(int red, int green, int blue) { return {64, 64, Rgba8(red, green, blue, 255)}; }

Image8 step_at(int edge) {
  return paint(64, 64, [&](int x, int) { return x < edge ? black : white; });
}

TEST(Flip, MatchesTheMeansOfNvidiasImplementation) {
  const Image8 squares = paint(64, 64, [](int x, int y) {
    return (x / 8 + y / 8) % 2 == 1 ? Rgba8(135, 180, 235, 255) : Rgba8(60, 120, 40, 255);
  });
  EXPECT_NEAR(mean_flip(flat(0, 0, 0), flat(255, 255, 255)), 0.967345, 1e-3);
  EXPECT_NEAR(mean_flip(flat(0, 255, 0), flat(0, 0, 255)), 1.0, 1e-3);
  EXPECT_NEAR(mean_flip(flat(128, 128, 128), flat(140, 140, 140)), 0.169134, 1e-3);
  EXPECT_NEAR(mean_flip(step_at(32), step_at(33)), 0.051732, 1e-3);
  EXPECT_NEAR(mean_flip(squares, flat(60, 120, 40)), 0.825706, 1e-3);
}

TEST(Flip, IgnoresAlphaAndRefusesUnequalSizes) {
  EXPECT_EQ(mean_flip(Image8(9, 5, Rgba8(10, 200, 30, 0)), Image8(9, 5, Rgba8(10, 200, 30, 255))), 0);
  EXPECT_THROW(flip_map(Image8(4, 5), Image8(5, 4)), std::invalid_argument);
}

TEST(Flip, OfASpeckIsTheSameWhereverItLiesAndZeroBeyondTenPixels) {
  const Image8 ground(131, 150, Rgba8(60, 120, 40, 255));
  const auto speck_error = [&](int x, int y) {
    Image8 test = ground;
    test.at(x, y) = white;
    return flip_map(ground, test);
  };
  const Image<float> expected = speck_error(16, 16);
  ASSERT_GT(expected.at(26, 16), 0);
  EXPECT_TRUE(rc::check([&] {
    const glm::ivec2 speck(*rc::gen::inRange(11, 120), *rc::gen::inRange(11, 139));
    const Image<float> errors = speck_error(speck.x, speck.y);
    int wrong = 0;
    for (int y = 0; y < errors.height; ++y) {
      for (int x = 0; x < errors.width; ++x) {
        const glm::ivec2 offset = glm::ivec2(x, y) - speck;
        const bool near = std::abs(offset.x) <= 10 && std::abs(offset.y) <= 10;
        wrong += errors.at(x, y) != (near ? expected.at(16 + offset.x, 16 + offset.y) : 0);
      }
    }
    RC_ASSERT(wrong == 0);
  }));
}

TEST(Flip, IsTheSameSwappedAndTransposed) {
  const auto transposed = [](const Image8& image) {
    return paint(image.height, image.width, [&](int x, int y) { return image.at(y, x); });
  };
  EXPECT_TRUE(rc::check([&](uint64_t seed) {
    const Image8 a = noise_image(*rc::gen::inRange(1, 90), *rc::gen::inRange(1, 90), seed);
    const Image8 b = noise_image(a.width, a.height, seed + 1);
    RC_ASSERT(mean_flip(a, b) > 0);
    RC_ASSERT(std::abs(mean_flip(a, b) - mean_flip(transposed(b), transposed(a))) < 1e-4);
  }));
}

TEST(Psnr, OfOneCodeIs48Decibels) {
  EXPECT_NEAR(psnr(flat(10, 20, 30), flat(11, 19, 31)), 48.1308, 1e-4);
  EXPECT_TRUE(std::isinf(psnr(flat(10, 20, 30), flat(10, 20, 30))));
}

}  // namespace
}  // namespace forestlod
