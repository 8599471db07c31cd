#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "core/base/random.hpp"
#include "core/experiment/image_measures.hpp"
#include "techniques/broadleaf/grouping.hpp"
#include "techniques/broadleaf/lod_forest.hpp"
#include "tests/support/rig.hpp"

namespace forestlod::broadleaf {
namespace {

RC_GTEST_PROP(BroadleafGrouping, EachLevelPartitionsTheLeavesWithinTheFanOut, ()) {
  Random random(*rc::gen::arbitrary<uint64_t>());
  // A spread of 0 puts every leaf on one spot.
  const float spread = *rc::gen::element(0.0F, 5.0F);
  std::vector<LeafSample> leaves(*rc::gen::inRange<size_t>(1, 3000));
  const auto point = [&] { return glm::vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}; };
  for (LeafSample& leaf : leaves) leaf = {point() * spread, normalize_or(point() * spread, {0, 1, 0}), 1};
  const int fan_out = *rc::gen::inRange(2, 65);
  const Grouping grouping = group_leaves(leaves, *rc::gen::inRange(1, 7), fan_out);

  std::vector<uint32_t> all(leaves.size());
  std::iota(all.begin(), all.end(), 0);
  RC_ASSERT(std::ranges::is_permutation(grouping.order, all));
  for (const std::vector<Group>& level : grouping.levels) {
    uint32_t next_leaf = 0;
    uint32_t next_child = 0;
    for (const Group& group : level) {
      RC_ASSERT(group.leaves.first == next_leaf && group.children.first == next_child);
      RC_ASSERT(group.children.count >= 1U && group.children.count <= static_cast<uint32_t>(fan_out));
      next_leaf += group.leaves.count;
      next_child += group.children.count;
    }
    RC_ASSERT(next_leaf == leaves.size());
    RC_ASSERT(next_child == (&level == &grouping.levels.back() ? leaves.size() : (&level + 1)->size()));
  }
}

class Broadleaf : public testing::Test {
 protected:
  void SetUp() override {
    if (!test_gpu().info().mesh_shaders) GTEST_SKIP() << "no mesh shaders";
  }
};

TEST_F(Broadleaf, AtItsFinestItDrawsWhatFullDraws) {
  // Two leaf materials, and a base leaf too large for one chunk.
  Prototype prototype = scene_from_json(R"({"trees": [{"species": "aspen"}]})").stands[0].prototype;
  Mesh clump = expand_leaves(prototype, std::span(prototype.leaves).first(150)).front();
  clump.material = static_cast<uint32_t>(prototype.materials.size());
  prototype.materials.push_back(square_leaves({}, 1).materials[0]);
  prototype.leaves.push_back({.position = {1, 0, 0}, .base = static_cast<uint32_t>(prototype.base_leaves.size())});
  prototype.base_leaves.push_back(clump);
  const Scene scene = scene_of_one(prototype);

  const View view{camera_for_height(scene, 200, {240, 240}), {240, 240}};
  Rig finest(scene, "broadleaf", R"({"threshold_px": 1, "wood_tolerance": 0})");
  Rig full(scene, "full", R"({"api": "vulkan"})");
  const Captured counts = finest.show(view, Capture::counts);
  const Mask mask = near_trees(cover_of(counts.image));
  EXPECT_EQ(counts.triangles, scene.triangle_count());
  EXPECT_LT(tree_flip(full.show(view).image, mask, finest.show(view).image, mask).value(), 0.02);
}

TEST_F(Broadleaf, CullsNoLeafAtTheEdgeOfAnOddFrame) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "oak"}]})");
  Rig rig(scene, "broadleaf", R"({"threshold_px": 1, "wood_tolerance": 0})");
  const View inside{{{2, 8, 3}, {-3, 9, -2}}, {333, 187}};
  const Captured culled = rig.show(inside, Capture::counts);
  const Captured whole = Rig(scene, "full", R"({"api": "vulkan"})").show(inside, Capture::counts);
  EXPECT_LT(culled.triangles, whole.triangles * 9 / 10);
  const auto fragments = [](const Captured& frame) {
    return std::accumulate(frame.fragments.pixels.begin(), frame.fragments.pixels.end(), 0.0);
  };
  EXPECT_NEAR(fragments(culled) / fragments(whole), 1, 0.001);
}

}  // namespace
}  // namespace forestlod::broadleaf
