#include "core/lod/wood_levels.hpp"

#include <gtest/gtest.h>

#include "core/tree/grow/grow.hpp"
#include "core/tree/leaf_area.hpp"

namespace forestlod {
namespace {

std::vector<Mesh> oak_wood() { return grow_tree(load_preset("oak"), Grade::game, 1).wood; }

TEST(WoodLevels, MeetTheirBudgetsAndKeepMostOfTheBarkArea) {
  const std::vector<Mesh> wood = oak_wood();
  for (const size_t budget : {3000U, 1000U, 400U}) {
    const WoodLevel level = simplify_wood(wood, budget);
    EXPECT_LE(count_triangles(level.meshes), budget);
    EXPECT_GT(count_triangles(level.meshes), budget / 2);
    EXPECT_NEAR(opaque_area(level.meshes.at(0), {}) / opaque_area(wood.at(0), {}), 0.85, 0.2) << budget;
  }
}

TEST(WoodLevels, AChainLosesTrianglesAsItsErrorGrows) {
  const std::vector<WoodLevel> chain = wood_chain(oak_wood());
  ASSERT_GE(chain.size(), 4);
  EXPECT_EQ(chain.front().error_m, 0);
  for (size_t level = 1; level < chain.size(); ++level) {
    EXPECT_LT(count_triangles(chain[level].meshes), count_triangles(chain[level - 1].meshes) / 2);
    EXPECT_GT(chain[level].error_m, chain[level - 1].error_m);
  }
}

}  // namespace
}  // namespace forestlod
