#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/base/random.hpp"
#include "techniques/broadleaf/grouping.hpp"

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

TEST(BroadleafGrouping, SpreadingTiltsLevelLeavesOutwardAndLeavesEqualOnesAlone) {
  std::vector<LeafSample> leaves;
  for (const float turn : {0.0F, 0.5F, 1.0F, 1.5F}) {
    leaves.push_back({{}, glm::normalize(glm::vec3(std::cos(turn * pi), 3, std::sin(turn * pi))), 1});
  }
  const std::vector<LeafSample> spread = with_spread_normals(leaves);
  // Four normals face every way equally when each has a third of its square upward.
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    EXPECT_NEAR(spread[leaf].normal.y * spread[leaf].normal.y, 1.0 / 3, 0.03);
    EXPECT_GT(glm::dot(spread[leaf].normal - leaves[leaf].normal, leaves[leaf].normal * glm::vec3(1, 0, 1)), 0);
  }
  EXPECT_NEAR(glm::dot(with_spread_normals({leaves[0], leaves[0]})[0].normal, leaves[0].normal), 1, 1e-5);
}

}  // namespace
}  // namespace forestlod::broadleaf
