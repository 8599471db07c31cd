#include <gtest/gtest.h>

#include <numeric>

#include "core/base/random.hpp"
#include "techniques/leaf_splats/gauge.hpp"
#include "techniques/leaf_splats/tree_splats.hpp"
#include "tests/support/rig.hpp"

namespace forestlod::leaf_splats {
namespace {

glm::vec3 any_direction(Random& random) {
  const float up = random.between(-1, 1);
  const float turn = random.between(0, 2 * pi);
  return {std::sqrt(1 - up * up) * std::cos(turn), up, std::sqrt(1 - up * up) * std::sin(turn)};
}

Clump flake(glm::vec3 centre, glm::vec3 normal, float area_m2) {
  return {.area_m2 = area_m2,
          .centre = centre,
          .normals = glm::outerProduct(normal, normal),
          .normal = normal,
          .reach_m = std::sqrt(area_m2)};
}

/// In a cube of edge 2, facing every way.
std::vector<Clump> cloud(size_t count, float each_m2, uint64_t seed) {
  Random random(seed);
  std::vector<Clump> flakes;
  for (uint32_t index = 0; index < count; ++index) {
    const glm::vec3 centre{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    flakes.emplace_back(flake(centre, any_direction(random), each_m2)).source = index;
  }
  return flakes;
}

/// As the GPU would read it.
Splat stored(const Clump& clump, Kind kind) {
  return splat_in(pack_splat(clump, kind, {glm::vec3(0), 2}), {0, 0, 0, 2});
}

float shown_m2(const Splat& splat, glm::vec3 to_eye, float left = 1) {
  const glm::vec2 size = footprint_of(splat, to_eye, left, false).size;
  return size.x * size.y;
}

TEST(Splats, AFlatLeafShowsItsAreaTimesTheCosineAndItsOwnNormal) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const glm::vec3 normal = any_direction(random);
    const glm::vec3 to_eye = any_direction(random);
    const Splat splat = stored(flake(glm::vec3(0), normal, 0.1F), Kind::pieces_of_a_leaf);
    const float cosine = glm::dot(normal, to_eye);
    EXPECT_NEAR(shown_m2(splat, to_eye), 0.1 * std::abs(cosine), 0.011);
    if (std::abs(cosine) < 0.2F) continue;
    EXPECT_GT(glm::dot(visible_normal(splat, to_eye), cosine < 0 ? -normal : normal), 0.99);
  }
}

// Cauchy's mean projection, and the mean cosine over a disc.
TEST(Splats, SparseLeavesThatFaceEveryWayShowHalfTheirAreaAndTwoThirdsOfANormal) {
  const Splat splat = stored(merge(cloud(4000, 1e-5F, 2)), Kind::leaves);
  Random random(3);
  for (int trial = 0; trial < 50; ++trial) {
    const glm::vec3 to_eye = any_direction(random);
    EXPECT_NEAR(shown_m2(splat, to_eye), 0.02, 0.0015);
    EXPECT_NEAR(shown_m2(splat, to_eye, 0.25F), 0.005, 0.0004);
    EXPECT_LT(glm::distance(visible_normal(splat, to_eye), to_eye * (2.0F / 3)), 0.05);
  }
}

TEST(Splats, DenseLeavesShowTheirOutlineAndNoMore) {
  const Splat splat = stored(merge(cloud(4000, 0.1F, 4)), Kind::leaves);
  for (const glm::vec3 to_eye : {glm::vec3(1, 0, 0), {0, 1, 0}, {0, 0, 1}})
    EXPECT_NEAR(shown_m2(splat, to_eye), 4, 0.4);
}

TEST(Splats, MergingInStepsGivesWhatMergingAtOnceDoes) {
  const std::vector<Clump> flakes = cloud(101, 0.01F, 5);
  const Clump at_once = merge(flakes);
  const Clump in_steps = merge(std::array{merge(std::span(flakes).first(7)), merge(std::span(flakes).subspan(7))});
  EXPECT_LT(glm::distance(at_once.centre, in_steps.centre), 1e-5);
  for (const int axis : {0, 1, 2}) {
    EXPECT_LT(glm::distance(at_once.covariance[axis], in_steps.covariance[axis]), 1e-5);
    EXPECT_LT(glm::distance(at_once.normals[axis], in_steps.normals[axis]), 1e-5);
  }
}

TEST(SplatHierarchy, EveryCutHoldsAllTheAreaAndEveryElementOnceInsideItsBounds) {
  for (const size_t count : {1U, 2U, 33U, 96U, 97U, 5000U}) {
    std::vector<Clump> flakes = cloud(count, 1e-4F, count);
    // Some lie on one another, where no plane can part them.
    for (size_t index = 0; index < count / 3; ++index) flakes[index].centre = glm::vec3(0.5F);
    const Hierarchy hierarchy = build_hierarchy(flakes, {.kind = Kind::leaves});
    for (const std::vector<uint32_t>& cut : hierarchy.cuts()) {
      double area_m2 = 0;
      for (const uint32_t index : cut) {
        const Node& node = hierarchy.nodes[index];
        for (const PackedSplat& packed :
             std::span(hierarchy.splats).subspan(node.first_splat, splat_count_of(node.counts))) {
          const Splat splat = splat_in(packed, node.bounds);
          area_m2 += splat.area * glm::length(splat.spread) / cosine_ratio(splat);
        }
      }
      EXPECT_NEAR(area_m2 / (1e-4 * static_cast<double>(count)), 1, 0.07) << count;
    }
    std::vector<int> held(count);
    for (uint32_t index = 0; index < hierarchy.nodes.size(); ++index) {
      const Node& node = hierarchy.nodes[index];
      for (const Node& below : std::span(hierarchy.nodes).subspan(index, node.skip - index)) {
        for (const Clump& element : std::span(flakes).subspan(below.first_element, element_count_of(below.counts))) {
          ASSERT_LE(glm::distance(element.centre, glm::vec3(node.bounds)) + element.reach_m, node.bounds.w * 1.0001F);
          held[element.source] += &below == &node ? 1 : 0;
        }
      }
    }
    EXPECT_EQ(held, std::vector(count, 1));
  }
}

// Beer and Lambert: flakes of 8 square metres in all, half of which shows, over a face of 4.
TEST(SplatGauge, ACloudCoversAndHidesItselfAsAnEvenMediumDoes) {
  std::vector<Clump> flakes = cloud(20'000, 4e-4F, 6);
  const SplatGauge gauge({glm::vec3(-1), glm::vec3(1)}, std::array{glm::vec3(0, 0, 1)}, 300);
  EXPECT_NEAR(gauge.cover_m2(flakes), 4 * (1 - std::exp(-1)), 0.06);
  gauge.expose(flakes, {});
  std::erase_if(flakes, [](const Clump& element) { return element.centre.z > -0.8F; });
  EXPECT_NEAR(merge(flakes).exposure, std::exp(-0.95), 0.04);
}

TEST(TreeSplats, EveryLeafIsStoredOnceAndLiesWhereItDid) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "bush"}]})");
  const Prototype& prototype = scene.stands.front().prototype;
  const TreeSplats tree =
      build_tree(scene.stands.front(), {.leaf_splats = 2, .weigh_by_exposure = false, .calibrate = false});
  ASSERT_EQ(tree.leaves.size(), prototype.leaves.size());
  std::vector<int> found(prototype.leaves.size());
  for (const PackedLeaf& packed : tree.leaves) {
    const PlacedLeaf leaf = unpack_leaf(packed, tree.row.leaf_range);
    const glm::vec3 probe(0.3F, 0.9F, 0.3F);
    const glm::vec3 tip = leaf.position + glm::quat(leaf.rotation.w, glm::vec3(leaf.rotation)) * probe * leaf.scale;
    for (size_t index = 0; index < found.size(); ++index) {
      const Leaf& source = prototype.leaves[index];
      if (glm::distance(source.position, leaf.position) > 1e-3F ||
          glm::distance(source.place(probe), tip) > 0.01F * source.scale)
        continue;
      found[index] +=
          source.base == leaf.base && source.joint == leaf.joint && source.order == order_of(packed) ? 1 : 0;
    }
  }
  EXPECT_EQ(found, std::vector(found.size(), 1));
}

}  // namespace
}  // namespace forestlod::leaf_splats
