#include "core/tree/paint/paint.hpp"

#include <gtest/gtest.h>

#include "core/tree/paint/leaf_model.hpp"
#include "core/tree/paint/normal_map.hpp"

namespace forestlod {
namespace {

/// The mean change in green from each pixel of a line to its neighbour across the line, which wraps round.
double step_across(const Image8& image, bool rows, int line) {
  const int length = rows ? image.width : image.height;
  double sum = 0;
  for (int along = 0; along < length; ++along) {
    sum += rows ? std::abs(image.at(along, line).g - image.at(along, (line + 1) % image.height).g)
                : std::abs(image.at(line, along).g - image.at((line + 1) % image.width, along).g);
  }
  return sum / length;
}

TEST(Paint, BarkIsNoRougherAcrossItsEdgesThanWithin) {
  for (int style = 0; style <= static_cast<int>(BarkStyle::palm); ++style) {
    const Painting bark = paint_bark({.style = static_cast<BarkStyle>(style)});
    for (const Image8& image : {bark.albedo, bark.normal}) {
      for (const bool rows : {true, false}) {
        const int last = (rows ? image.height : image.width) - 1;
        const double beside = std::max(step_across(image, rows, last - 1), step_across(image, rows, 0));
        EXPECT_GT(step_across(image, rows, last / 2), 0.2) << style;
        EXPECT_LT(step_across(image, rows, last), 1.3 * beside) << style;
      }
    }
  }
}

Image<float> heights_of(int width, int height, const auto& height_at) {
  Image<float> heights(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) heights.at(x, y) = height_at(glm::vec2(x, y));
  }
  return heights;
}

TEST(Paint, ASlopeHasOneNormalInEveryMip) {
  // It rises to the right and down the picture, so it faces left and up.
  const auto slope = heights_of(13, 6, [](glm::vec2 at) { return at.x + at.y / 2; });
  const Texture texture = normal_texture(normals_of_heights(slope, Wrap::clamp), Wrap::clamp);
  EXPECT_EQ(texture.encoding, Encoding::linear);
  ASSERT_EQ(texture.mips.size(), 4);
  for (const Image8& mip : texture.mips) {
    for (const Rgba8 texel : mip.pixels)
      EXPECT_LT(glm::distance(decode_normal(texel), glm::vec3(-2, 1, 2) / 3.0F), 0.01);
  }
}

TEST(Paint, AWavesNormalsFollowItsDerivativeAcrossTheEdgesAndAverageToFlat) {
  constexpr float rate = 2 * pi / 64;
  const auto wave = heights_of(64, 64, [](glm::vec2 at) { return 8 * std::sin(rate * (at.x + at.y)); });
  const Texture texture = normal_texture(normals_of_heights(wave, Wrap::repeat), Wrap::repeat);
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      const float slope = 8 * rate * std::cos(rate * static_cast<float>(x + y));
      ASSERT_LT(glm::distance(decode_normal(texture.mips[0].at(x, y)), glm::normalize(glm::vec3(-slope, slope, 1))),
                0.01);
    }
  }
  EXPECT_GT(decode_normal(texture.mips.back().at(0, 0)).z, 0.99);
}

TEST(Paint, EveryStylesModelIsOneLongAndHasNoDegenerateTriangle) {
  for (int style = 0; style <= static_cast<int>(LeafStyle::pinnate); ++style) {
    for (size_t variant = 0; variant < leaf_variants; ++variant) {
      const Mesh leaf = leaf_model({.style = static_cast<LeafStyle>(style)}, variant, Corners::sharp);
      Box box;
      for (const Vertex& vertex : leaf.vertices) box.add(vertex.position);
      EXPECT_NEAR(box.low.z, 0, 0.03) << style;
      EXPECT_NEAR(box.high.z, 1, 0.15) << style;
      for (size_t first = 0; first < leaf.indices.size(); first += 3) {
        const auto corner = [&](size_t which) { return leaf.vertices[leaf.indices[first + which]].position; };
        EXPECT_GT(glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))), 1e-4) << style;
      }
    }
  }
}

TEST(Paint, ACardIsAGreenSprayThatItsEdgesDoNotCut) {
  for (int style = 0; style <= static_cast<int>(LeafStyle::pinnate); ++style) {
    const LeafLook leaf{.style = static_cast<LeafStyle>(style)};
    const Image8 card = paint_card(leaf, paint_leaf(leaf).albedo, {}, 24).albedo;
    glm::dvec4 sum(0);
    for (const Rgba8 pixel : card.pixels)
      sum += pixel.a > 127 ? glm::dvec4(pixel.r, pixel.g, pixel.b, 1) : glm::dvec4(0);
    EXPECT_NEAR(sum.a / static_cast<double>(card.pixels.size()), 0.4, 0.2) << style;
    EXPECT_GT(sum.g, 1.1 * std::max(sum.r, sum.b)) << style;
    EXPECT_GT(card.at(card.width / 2, card.height - 1).a, 127) << style;
    int cut = 0;
    for (int along = 0; along < card.width; ++along) {
      for (const Rgba8 pixel : {card.at(along, 0), card.at(0, along), card.at(card.width - 1, along)})
        cut += pixel.a / 128;
    }
    EXPECT_LT(cut, 8) << style;
  }
}

}  // namespace
}  // namespace forestlod
