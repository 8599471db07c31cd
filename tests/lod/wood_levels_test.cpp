#include "core/lod/wood_levels.hpp"

#include <gtest/gtest.h>

#include "core/bake/canvas.hpp"
#include "core/tree/grow/grow.hpp"

namespace forestlod {
namespace {

std::vector<Mesh> oak_wood() { return grow_tree(load_preset("oak"), Grade::game, 1).wood; }

/// The area that the wood covers in each third of its height, over three sides.
glm::dvec3 covered_m2(const Prototype& tree, std::span<const Mesh> wood) {
  const float half_m = measure_bounds(tree).height_m() / 2;
  glm::dvec3 covered(0);
  for (const glm::vec3 right : {glm::vec3(1, 0, 0), {0.5F, 0, 0.866F}, {-0.5F, 0, 0.866F}}) {
    Canvas canvas(tree, {{0, half_m, 0}, right * 2.0F * half_m, {0, half_m, 0}}, {192, 96});
    for (const Mesh& mesh : wood) canvas.draw(mesh);
    const Image<BakedTexel> texels = canvas.resolve();
    for (size_t texel = 0; texel < texels.pixels.size(); ++texel) {
      covered[static_cast<int>(texel * 3 / texels.pixels.size())] += texels.pixels[texel].opacity;
    }
  }
  return covered;
}

TEST(WoodLevels, MeetTheirBudgetsAndCoverWhatTheBareTreeDoes) {
  for (const char* species : {"oak", "birch", "spruce", "aspen"}) {
    for (const size_t budget : {3000U, 1000U, 400U, 100U}) {
      // At the least budget a third of a tree has some twenty slivers, so chance moves its cover by a fifth.
      const uint64_t seeds = budget == 100 ? 4 : 1;
      glm::dvec3 share(0);
      for (uint64_t seed = 1; seed <= seeds; ++seed) {
        Prototype tree = grow_tree(load_preset(species), Grade::game, seed);
        // Without its rings it is as foreign as an imported tree.
        if (species == std::string_view("aspen")) tree.wood.front().ring_sides.clear();
        const WoodLevel level = simplify_wood(tree.wood, budget);
        EXPECT_LE(count_triangles(level.meshes), budget);
        EXPECT_GT(count_triangles(level.meshes), budget * 9 / 10);
        share += covered_m2(tree, level.meshes) / covered_m2(tree, tree.wood) / static_cast<double>(seeds);
      }
      for (int third = 0; third < 3; ++third)
        EXPECT_NEAR(share[third], 1, 0.25) << species << " " << budget << " " << third;
    }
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

TEST(WoodLevels, StoutPiecesThatBecomeSliversCountInTheError) {
  // Four cones, each 2 m across, as in a low-polygon conifer.
  Mesh cones;
  constexpr uint32_t sides = 30;
  for (const float y : {0.0F, 1.0F, 2.0F, 3.0F}) {
    const auto apex = static_cast<uint32_t>(cones.vertices.size());
    cones.vertices.push_back({{0, y + 2, 0}, {0, 1, 0}});
    for (uint32_t side = 0; side < sides; ++side) {
      const float angle = 2 * pi * static_cast<float>(side) / sides;
      const glm::vec3 out(std::cos(angle), 0, std::sin(angle));
      cones.vertices.push_back({out * (1 - y / 100) + glm::vec3(0, y, 0), out});
      cones.indices.insert(cones.indices.end(), {apex, apex + 1 + (side + 1) % sides, apex + 1 + side});
    }
  }
  for (const WoodLevel& level : wood_chain({&cones, 1})) {
    for (const Vertex& vertex : level.meshes.front().vertices) {
      EXPECT_LE(std::hypot(vertex.position.x, vertex.position.z), 1.001F + level.error_m);
    }
  }
}

}  // namespace
}  // namespace forestlod
