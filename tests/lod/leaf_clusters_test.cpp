#include "core/lod/leaf_clusters.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

std::vector<LeafCluster> clusters_of(const Prototype& prototype, size_t count) {
  return cluster_leaves(prototype.leaves, leaf_shapes(prototype), count);
}

TEST(LeafClusters, SeparatesByPlaceAndByFacing) {
  std::vector<glm::vec3> centres(16);
  for (size_t leaf = 0; leaf < 16; ++leaf) centres[leaf] = {leaf / 8 * 100 + leaf / 2 % 2, leaf / 4 % 2, 0};
  Prototype prototype = square_leaves(centres, 0.1F);
  for (size_t leaf = 1; leaf < 16; leaf += 2)
    prototype.leaves[leaf].rotation = glm::angleAxis(pi / 3, glm::vec3(1, 0, 0));

  const std::vector<LeafCluster> clusters = clusters_of(prototype, 4);
  ASSERT_EQ(clusters.size(), 4);
  for (const LeafCluster& cluster : clusters) {
    for (const uint32_t leaf : cluster.leaves) {
      EXPECT_EQ(leaf / 8, cluster.leaves.front() / 8);
      EXPECT_NEAR(std::abs(glm::dot(cluster.normal, prototype.leaves[leaf].rotation * glm::vec3(0, 0, 1))), 1, 1e-3);
    }
  }
}

RC_GTEST_PROP(LeafClusters, HoldEveryLeafOnceEvenWhereLeavesCoincide, ()) {
  std::vector<glm::vec3> centres(*rc::gen::inRange<size_t>(1, 60));
  for (glm::vec3& centre : centres) centre = {*rc::gen::inRange(0, 3), *rc::gen::inRange(0, 3), 0};
  const size_t count = *rc::gen::inRange<size_t>(1, 80);
  const std::vector<LeafCluster> clusters = clusters_of(square_leaves(centres, 0.1F), count);
  RC_ASSERT(clusters.size() == std::min(count, centres.size()));

  std::vector<int> uses(centres.size());
  for (const LeafCluster& cluster : clusters) {
    RC_ASSERT(!cluster.leaves.empty());
    for (const uint32_t leaf : cluster.leaves) ++uses[leaf];
  }
  RC_ASSERT(uses == std::vector<int>(centres.size(), 1));
}

}  // namespace
}  // namespace forestlod
