#include "core/tree/crown_shade.hpp"

#include <gtest/gtest.h>

#include "core/image/mipmaps.hpp"
#include "core/tree/grow/base_leaves.hpp"
#include "core/tree/leaf_area.hpp"

namespace forestlod {
namespace {

/// A flat canopy 28 m wide and 1 m up, of `leaf_area_index` square metres of leaf for each of ground. There is a wood
/// vertex under its middle, and another well above.
Prototype canopy(float leaf_area_index) {
  Prototype tree{.materials = {{.tissue = Tissue::leaf}}, .base_leaves = card_leaves({}, CardForm::card)};
  tree.wood = {{.vertices = {{.position = {14, -2, 14}}, {.position = {14, 5, 14}}}}};
  const float size_m = std::sqrt(leaf_area_index);
  for (int x = 0; x <= 28; ++x) {
    for (int z = 0; z <= 28; ++z) tree.leaves.push_back({glm::vec3(x, 1, z) - glm::vec3(0, 0, size_m / 2), size_m});
  }
  return tree;
}

TEST(CrownShade, ACanopyDimsWhatIsUnderItByBeersLaw) {
  for (const float leaf_area_index : {2.0F, 4.0F, 40.0F}) {
    Prototype tree = canopy(leaf_area_index);
    shade_crown(tree);
    const auto passing = [&](double path) { return std::exp(-0.5 * leaf_area_index * path); };
    // The zenith, four directions at 45 degrees, four at 55, and the open horizon.
    const double sky = (passing(1) + 4 * passing(std::sqrt(2)) + 4 * passing(std::sqrt(3)) + 4.8) / 13.8;
    EXPECT_NEAR(tree.wood[0].vertices[0].colour.g, 255 * (0.3 + 0.7 * sky / 0.8), 2);
    EXPECT_EQ(tree.wood[0].vertices[1].colour, Rgba8(255));
  }
}

TEST(CrownShade, TheHeartOfADenseCrownReachesTheFloorAndKeepsItsHue) {
  Prototype tree{.materials = {{.tissue = Tissue::leaf}}, .base_leaves = card_leaves({}, CardForm::card)};
  for (int index = 0; index < 27'000; ++index) {
    tree.leaves.push_back({.position = glm::vec3(glm::ivec3(index % 30, index / 900, index / 30 % 30)) / 10.0F,
                           .scale = 0.1F,
                           .colour = {200, 100, 0, 255}});
  }
  shade_crown(tree);
  EXPECT_EQ(tree.leaves[15 * 900 + 15 * 30 + 15].colour, Rgba8(60, 30, 0, 255));
  EXPECT_GT(tree.leaves.back().colour.r, 150);
}

TEST(CrownShade, HolesInACardLetLightThrough) {
  Image8 half(16, 16, Rgba8(255));
  std::fill_n(half.pixels.begin(), 128, Rgba8(0));
  Prototype cut = canopy(4);
  cut.materials[0] = {"", cutout_texture(half, Wrap::clamp), Tissue::leaf, true};
  EXPECT_NEAR(opaque_area(cut.base_leaves[0], cut.materials[0]), 0.5, 0.02);
  Prototype solid = canopy(2);
  shade_crown(cut);
  shade_crown(solid);
  EXPECT_NEAR(cut.wood[0].vertices[0].colour.g, solid.wood[0].vertices[0].colour.g, 2);
}

}  // namespace
}  // namespace forestlod
