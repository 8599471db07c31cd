#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/bake/atlas.hpp"
#include "core/bake/coverage.hpp"
#include "core/base/random.hpp"
#include "core/image/colour.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

/// 4 m square, facing +Z.
constexpr Quad board{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}};

double covered_m2(const Canvas& canvas) {
  const Image<BakedTexel> texels = canvas.resolve();
  double sum = 0;
  for (const BakedTexel& texel : texels.pixels) sum += texel.opacity;
  return sum / static_cast<double>(texels.pixels.size()) * 16;
}

TEST(Canvas, ShowsTheNearestLeafWhereItStands) {
  Prototype prototype = square_leaves({{1, -1, 0.5}, {1, -1, -0.5}}, 2);
  prototype.leaves[1].colour = {0, 0, 0, 255};
  Canvas canvas(prototype, board, {2, 2});
  for (const Leaf& leaf : prototype.leaves) canvas.draw(leaf);
  const BakedTexel texel = canvas.resolve().at(1, 0);
  EXPECT_NEAR(texel.opacity, 1, 1e-5);
  EXPECT_NEAR(texel.depth_m, 0.5, 1e-5);
  EXPECT_NEAR(texel.albedo.g, 0.2232, 1e-3);
  EXPECT_NEAR(texel.normal.z, 1, 1e-5);
  EXPECT_NEAR(covered_m2(canvas), 4, 1e-4);
}

TEST(Canvas, ATiltedLeafShrinksByItsCosineUnlessItIsLaidFlat) {
  Prototype prototype = square_leaves({{0, 0, 0}}, 2);
  Leaf& leaf = prototype.leaves[0];
  leaf.rotation = glm::angleAxis(glm::radians(60.0F), glm::normalize(glm::vec3(1, 2, 0)));
  Canvas projected(prototype, board, {64, 64});
  projected.draw(leaf);
  EXPECT_NEAR(covered_m2(projected), 2, 0.02);

  Canvas flat(prototype, board, {64, 64});
  flat.draw(lay_flat(leaf, shape_of(prototype.base_leaves[0]), {0, 0, 1}), leaf);
  EXPECT_NEAR(covered_m2(flat), 4, 0.04);
  EXPECT_NEAR(flat.resolve().at(32, 32).normal.z, 0.5, 1e-3);
}

TEST(Canvas, KeepsWhatLiesBehindALeafThatMayFall) {
  // From the front: a leaf that falls early, one that falls after the second recorded drop, wood, and the last leaf.
  Prototype prototype = square_leaves({{0, 0, 3}, {0, 0, 2}, {0, 0, -1}}, 4);
  for (size_t leaf = 0; const float order : {0.1F, 0.8F, 0.99F}) prototype.leaves[leaf++].order = order;
  prototype.materials.push_back(prototype.materials[0]);
  prototype.materials[1].tissue = Tissue::wood;
  Mesh wood = prototype.base_leaves[0];
  wood.material = 1;
  for (Vertex& vertex : wood.vertices) vertex.position = vertex.position * glm::vec3(2, 4, 1) - glm::vec3(1, 0, 0);

  Canvas canvas(prototype, board, {2, 1});
  canvas.draw(wood);
  for (const Leaf& leaf : prototype.leaves) canvas.draw(leaf);
  const Image<BakedTexel> texels = canvas.resolve();
  EXPECT_NEAR(texels.at(0, 0).leaf_share, 1, 1e-5);
  EXPECT_NEAR(texels.at(0, 0).bare_opacity, 1, 1e-5);
  EXPECT_LT(glm::distance(texels.at(0, 0).leaves_left, {1, 1, 0}), 1e-5);
  EXPECT_EQ(texels.at(1, 0).bare_opacity, 0);
  EXPECT_LT(glm::distance(texels.at(1, 0).leaves_left, {1, 1, 1}), 1e-5);
  EXPECT_THROW(canvas.draw(wood), std::logic_error);
}

RC_GTEST_PROP(Atlas, EveryMipOfEveryCellKeepsItsOpacityAndColour, ()) {
  std::vector<glm::ivec2> sizes;
  for (int count = *rc::gen::inRange(1, 20); count > 0; --count) {
    sizes.emplace_back(1 << *rc::gen::inRange(0, 6), 1 << *rc::gen::inRange(0, 6));
  }
  std::vector<double> opacities(sizes.size());
  const auto red_of = [](size_t cell) { return static_cast<uint8_t>(10 + cell * 10); };
  const Atlas atlas = bake_atlas(sizes, [&](size_t cell) {
    Image<BakedTexel> texels(sizes[cell].x, sizes[cell].y);
    Random random(cell);
    for (BakedTexel& texel : texels.pixels) {
      if (&texel == texels.pixels.data() || random.unit() < 0.2F) texel = {1, {linear_from_srgb[red_of(cell)], 0, 0}};
      opacities[cell] += texel.opacity / static_cast<double>(texels.pixels.size());
    }
    return texels;
  });

  for (size_t cell = 0; cell < sizes.size(); ++cell) {
    for (int level = 0; std::min(sizes[cell].x, sizes[cell].y) >> level > 0; ++level) {
      const glm::ivec4 rect = glm::ivec4(atlas.cells[cell]) >> level;
      double opacity = 0;
      for (int texel = 0; texel < rect.z * rect.w; ++texel) {
        const Rgba8 stored =
            atlas.albedo.mips.at(static_cast<size_t>(level)).at(rect.x + texel % rect.z, rect.y + texel / rect.z);
        RC_ASSERT(stored.r == red_of(cell));
        opacity += stored.a / 255.0 / (rect.z * rect.w);
      }
      RC_ASSERT(std::abs(opacity - opacities[cell]) < 0.003);
    }
  }
}

TEST(Atlas, GuttersRepeatEachCellsEdge) {
  const std::vector<glm::ivec2> sizes{{4, 4}, {8, 2}, {2, 2}, {4, 4}};
  const Atlas tight = bake_atlas(sizes, [&](size_t cell) {
    Image<BakedTexel> texels(sizes[cell].x, sizes[cell].y);
    for (Random random(cell); BakedTexel& texel : texels.pixels) texel.opacity = random.unit();
    return texels;
  });
  const Atlas spaced = with_gutters(tight, 2);
  for (size_t cell = 0; cell < sizes.size(); ++cell) {
    const auto texel_of = [&](const Atlas& atlas, glm::ivec2 at) {
      at += glm::ivec2(atlas.cells[cell]);
      return atlas.albedo.mips.front().at(at.x, at.y);
    };
    for (int y = -2; y < sizes[cell].y + 2; ++y) {
      for (int x = -2; x < sizes[cell].x + 2; ++x) {
        EXPECT_EQ(texel_of(spaced, {x, y}), texel_of(tight, glm::clamp({x, y}, glm::ivec2(0), sizes[cell] - 1)));
      }
    }
  }
}

Image<BakedTexel> leaf_cell(float opacity) { return {2, 2, {.opacity = opacity, .leaf_share = opacity}}; }

/// Holds `board`, which the gauge's windows then show on a whole number of rays, 36 a side.
constexpr Box about_board{glm::vec3(-2 / 0.99F), glm::vec3(2 / 0.99F)};

TEST(CoverageGauge, MeasuresASquareByItsCosineAndScreensAsIndependent) {
  const Prototype square = square_leaves({{0, 0, 0}}, 4);
  const CoverageGauge gauge(square, about_board,
                            std::array{glm::vec3(0, 0, 1), glm::vec3(0.6, 0, 0.8), glm::vec3(0, 1, 0)});
  EXPECT_NEAR(gauge.source()[0].leaf_m2, 16, 0.01);
  EXPECT_NEAR(gauge.source()[1].leaf_m2, 16 * 0.8, 0.3);
  EXPECT_EQ(gauge.source()[2].leaf_m2, 0);
  EXPECT_EQ(gauge.source()[0].wood_m2, 0);

  // Half a screen of wood before two halves of leaf.
  const std::array cells{leaf_cell(0.5F), Image<BakedTexel>(2, 2, {.opacity = 0.5F})};
  const std::array<Screen, 3> screens{{{board, 0}, {board, 0}, {{{0, 0, 1}, board.tangent, board.binormal}, 1}}};
  const Shown shown = gauge.measure({screens, cells}).front();
  EXPECT_NEAR(shown.wood_m2, 8, 0.01);
  EXPECT_NEAR(shown.leaf_m2, 6, 0.01);
}

TEST(CoverageGauge, GivesEachCellTheGainThatItsOwnViewNeeds) {
  // From the front leaves cover 3/4 of the board, and from the side 1/4. Screens cover half of it from both.
  Prototype crossed = square_leaves({{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {0, 1, 1}}, 2);
  crossed.leaves.back().rotation = glm::angleAxis(pi / 2, glm::vec3(0, 1, 0));
  const CoverageGauge gauge(crossed, about_board, std::array{glm::vec3(0, 0, 1), glm::vec3(1, 0, 0)});
  std::array cells{leaf_cell(0.5F), leaf_cell(0.5F)};
  const std::array<Screen, 2> screens{{{board, 0}, {{{0, 0, 0}, {0, 0, 2}, {0, 2, 0}}, 1}}};
  const std::vector<float> gains = gauge.fit_gains({screens, cells});
  EXPECT_NEAR(gains[0], 2, 0.02);
  EXPECT_NEAR(gains[1], std::log(0.75) / std::log(0.5), 0.01);
  densify(cells[0], gains[0], 1);
  EXPECT_NEAR(cells[0].at(0, 0).leaf_share, 0.75, 0.005);
}

}  // namespace
}  // namespace forestlod
