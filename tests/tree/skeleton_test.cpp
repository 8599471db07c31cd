#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/tree/grow/growth.hpp"
#include "core/tree/portable_math.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

/// A 10 m tree whose branches start at 2 m. The arguments are the settings of its ops.
Skeleton grow(std::string_view trunk, std::string_view level = R"("count": 0)",
              std::string_view leaves = R"("count": 0)") {
  const Json ops{{"a", Json::parse(fmt::format(R"({{"kind": "trunk", {}}})", trunk))},
                 {"b", Json::parse(fmt::format(R"({{"kind": "level", {}}})", level))},
                 {"c", Json::parse(fmt::format(R"({{"kind": "leaves", {}}})", leaves))}};
  const Json crown{{"size_m", 10},          {"base_share", 0.2},       {"shape", "cylindrical"},
                   {"envelope_width", 0.2}, {"envelope_power_low", 1}, {"envelope_power_high", 1}};
  return grow_skeleton(species_from(Json{{"crown", crown}, {"recipe", {"a", "b", "c"}}, {"ops", ops}}.dump()), 5);
}

constexpr std::string_view pole = R"("flare": 0)";

glm::vec3 heading(const Stem& stem, size_t segment) {
  return glm::normalize(stem.points[segment + 1].position - stem.points[segment].position);
}

float degrees_between(glm::vec3 a, glm::vec3 b) {
  return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

glm::vec3 level(glm::vec3 v) { return {v.x, 0, v.z}; }

TEST(PortableMath, AgreesWithTheSystemLibrary) {
  Random random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const float x = random.between(-2000, 2000);
    const float y = random.between(-3, 3);
    EXPECT_NEAR(portable::cos_sin(x).x, std::cos(glm::radians(double{x})), 2e-7);
    EXPECT_NEAR(portable::cos_sin(x).y, std::sin(glm::radians(double{x})), 2e-7);
    EXPECT_NEAR(portable::atan2_deg(y, x / 500), glm::degrees(std::atan2(double{y}, double{x / 500})), 2e-5);
    EXPECT_NEAR(portable::pow(std::abs(x), y) / std::pow(std::abs(double{x}), double{y}), 1, 3e-7);
  }
}

TEST(Skeleton, CrownShapesFollowThePapersTable) {
  const std::array<float, 9> at_a_quarter{0.4F, 0.7657F, 0.5061F, 1, 0.625F, 0.3571F, 0.8F, 0.6786F, 0.7071F};
  for (size_t shape = 0; shape < at_a_quarter.size(); ++shape) {
    EXPECT_NEAR(shape_ratio(static_cast<Shape>(shape), 0.25F, {}), at_a_quarter[shape], 1e-4) << shape;
  }
  EXPECT_NEAR(shape_ratio(Shape::flame, 0.85F, {}), 0.5, 1e-6);
}

TEST(Skeleton, TaperGivesCylindersConesDomesAndBeads) {
  const auto radius = [](double taper, float offset_m) {
    return grow(fmt::format(R"("flare": 0, "radius_ratio": 0.1, "taper": {})", taper)).stems[0].radius_at(offset_m);
  };
  EXPECT_NEAR(radius(0, 9), 1, 1e-5);
  EXPECT_NEAR(radius(1, 7.5F), 0.25, 1e-5);
  EXPECT_NEAR(radius(2, 5), 1, 1e-5);
  EXPECT_NEAR(radius(2, 9.6F), 0.8, 1e-5);
  EXPECT_NEAR(radius(3, 7), 1, 1e-5);
  EXPECT_NEAR(radius(3, 6), 0, 1e-2);
  EXPECT_NEAR(radius(2.5, 6), 0.5, 1e-2);
}

TEST(Skeleton, FlareWidensTheLowestEighth) {
  const Stem trunk = grow(R"("flare": 1, "radius_ratio": 0.1, "taper": 0)").stems[0];
  EXPECT_NEAR(trunk.radius_at(0), 1.99, 1e-4);
  EXPECT_NEAR(trunk.radius_at(0.625F), 1.09, 1e-4);
  EXPECT_NEAR(trunk.radius_at(1.25F), 1, 1e-4);
}

TEST(Skeleton, StemsCurveAndCurveBack) {
  EXPECT_NEAR(degrees_between(heading(grow(R"("segments": 9, "curve_deg": 90)").stems[0], 8), y_axis), 80, 0.01);
  const Stem s_shaped = grow(R"("segments": 8, "curve_deg": 40, "curve_back_deg": -20)").stems[0];
  EXPECT_NEAR(degrees_between(heading(s_shaped, 3), y_axis), 30, 0.01);
  EXPECT_NEAR(degrees_between(heading(s_shaped, 7), y_axis), 10, 0.01);
}

TEST(Skeleton, AHelixKeepsItsSlantAndComesRound) {
  const Stem helix = grow(R"("segments": 12, "curve_var_deg": -60)").stems[0];
  for (size_t segment = 0; segment < 12; ++segment)
    EXPECT_NEAR(degrees_between(heading(helix, segment), y_axis), 60, 0.01);
  EXPECT_LT(glm::distance(helix.points.back().position, {0, 5, 0}), 1e-3);
}

TEST(Skeleton, SplitsMultiplyForks) {
  EXPECT_EQ(grow(R"("segments": 4, "splits_per_segment": 1)").stems.size(), 8);
  EXPECT_EQ(grow(R"("segments": 3, "base_splits": 2, "splits_per_segment": 1)").stems.size(), 6);
  // Half a split, at the one place where each of 400 branches can split.
  const auto halves = grow(pole, R"("count": 400, "segments": 2, "splits_per_segment": 0.5)").stems_per_level();
  EXPECT_NEAR(halves[1], 600, 30);

  const Skeleton vase =
      grow(R"("base_splits": 2, "split_angle_deg": 25, "split_start_share": 0.5, "split_thinning": 1)");
  for (const Stem& fork : vase.stems) {
    EXPECT_NEAR(degrees_between(fork.point_at(6).frame * z_axis, y_axis), 25, 0.01);
    EXPECT_NEAR(fork.points.back().girth, std::sqrt(1.0 / 3), 1e-5);
  }
}

TEST(Skeleton, BranchesTakeTheirLengthRadiusAndAngles) {
  const Skeleton tree = grow(
      R"("taper": 0)", R"("count": 20, "length": 0.25, "radius_power": 2, "down_angle_deg": 60, "rotate_deg": 140)");
  ASSERT_EQ(tree.stems.size(), 21);
  for (size_t index = 2; index <= 20; ++index) {
    const Stem& branch = tree.stems[index];
    EXPECT_NEAR(branch.points[0].position.y, 1.8 + 0.4 * double(index), 0.101);
    EXPECT_NEAR(branch.length_m, 2.5, 1e-5);
    EXPECT_NEAR(branch.radius_m, 0.15 / 16, 1e-6);
    EXPECT_NEAR(degrees_between(heading(branch, 0), y_axis), 60, 0.01);
    EXPECT_NEAR(degrees_between(level(heading(branch, 0)), level(heading(tree.stems[index - 1], 0))), 140, 0.01);
  }
}

TEST(Skeleton, NegativeFormsNarrowUpwardsAndAlternate) {
  const Skeleton tree =
      grow(pole, R"("count": 400, "down_angle_deg": 60, "down_angle_var_deg": -50, "rotate_deg": -120)");
  EXPECT_NEAR(degrees_between(heading(tree.stems[1], 0), y_axis), 110, 0.3);
  EXPECT_NEAR(degrees_between(heading(tree.stems[400], 0), y_axis), 30, 0.3);
  EXPECT_NEAR(degrees_between(level(heading(tree.stems[1], 0)), level(heading(tree.stems[2], 0))), 120, 0.01);
  EXPECT_NEAR(degrees_between(level(heading(tree.stems[1], 0)), level(heading(tree.stems[3], 0))), 0, 0.01);
}

TEST(Skeleton, AttractionLiftsOrDropsALevelBranch) {
  for (const int up : {1, -1}) {
    const auto branch = fmt::format(R"("count": 1, "segments": 2, "down_angle_deg": 90, "attraction_up": {})", up);
    EXPECT_NEAR(degrees_between(heading(grow(pole, branch).stems[1], 1), y_axis), 90 - 45 * up, 0.01);
  }
}

TEST(Skeleton, PruningCutsBranchesBackToTheEnvelope) {
  // The envelope is two cones, 2 m in radius where they meet at 6 m.
  const Skeleton tree = grow(pole, R"("count": 12, "down_angle_deg": 90, "prune_ratio": 1)");
  ASSERT_EQ(tree.stems.size(), 13);
  for (const Stem& branch : std::span(tree.stems).subspan(1)) {
    const glm::vec3 tip = branch.points.back().position;
    const float room_m = 2 - std::abs(tip.y - 6) / 2 - glm::length(level(tip));
    EXPECT_THAT(room_m, testing::AllOf(testing::Gt(0), testing::Le(4.001 / 32)));
  }
}

TEST(Skeleton, AFanSpreadsFromTheTipInOnePlane) {
  const Skeleton tree =
      grow(pole, R"("count": 1)", R"("count": 5, "fan": true, "rotate_deg": 100, "down_angle_deg": 0)");
  ASSERT_EQ(tree.leaves.size(), 5);
  for (const LeafSite& leaf : tree.leaves) {
    EXPECT_EQ(leaf.position, tree.stems[1].points.back().position);
    EXPECT_NEAR(degrees_between(leaf.frame * y_axis, tree.leaves[0].frame * y_axis), 0, 0.01);
  }
  EXPECT_NEAR(degrees_between(tree.leaves[0].frame * z_axis, tree.leaves[4].frame * z_axis), 80, 0.01);
}

TEST(Skeleton, BendTurnsLeavesOutwardsAndUp) {
  const Skeleton plain = grow(pole, R"("count": 3)", R"("bend": 0)");
  const Skeleton bent = grow(pole, R"("count": 3)", R"("bend": 0.5)");
  ASSERT_GT(plain.leaves.size(), 15);
  for (size_t index = 0; index < plain.leaves.size(); ++index) {
    const glm::vec3 before = plain.leaves[index].frame * y_axis;
    const glm::vec3 after = bent.leaves[index].frame * y_axis;
    const glm::vec3 out = level(plain.leaves[index].position);
    EXPECT_NEAR(degrees_between(after, y_axis), degrees_between(before, y_axis) / 2, 0.05);
    EXPECT_NEAR(degrees_between(level(after), out), degrees_between(level(before), out) / 2, 0.05);
  }
}

TEST(Skeleton, EditingOneOpLeavesTheRestWhereItWas) {
  const auto oak = [](const std::string& edit) {
    return grow_skeleton(species_from(R"({"preset": "oak")" + edit + "}"), 3);
  };
  const Skeleton whole = oak("");
  EXPECT_EQ(stems_digest(oak(R"(, "ops": {"leaves": {"count": 2, "bend": 1}})")), stems_digest(whole));
  EXPECT_EQ(stems_digest(oak(R"(, "recipe": ["trunk", "limbs", "leaves", "branches", "twigs"])")), stems_digest(whole));
  EXPECT_EQ(stems_digest(oak(R"(, "recipe": ["trunk", "limbs", "branches"])")), stems_digest(whole, 2));
  const Skeleton twiggy = oak(R"(, "ops": {"twigs": {"count": 20}})");
  EXPECT_EQ(stems_digest(twiggy, 2), stems_digest(whole, 2));
  EXPECT_NE(stems_digest(twiggy), stems_digest(whole));
  EXPECT_NE(stems_digest(grow_skeleton(load_preset("oak"), 4), 0), stems_digest(whole, 0));
}

// GCC and Clang give this digest, optimised or not. If it changes, so has the tree of every user's species file.
TEST(Skeleton, ASeedAlwaysGivesTheSameBytes) {
  const Skeleton tree = grow(
      R"("segments": 8, "curve_var_deg": 90, "sideways_var_deg": 60, "base_splits": 2, "split_angle_deg": 20, "taper": 2.2)",
      R"("count": 30, "length_var": 0.1, "rotate_var_deg": 30, "down_angle_var_deg": 20, "splits_per_segment": 0.4,
         "split_thinning": 0.5, "attraction_up": 0.5, "prune_ratio": 0.5, "tip_bias": 0.3)",
      R"("bend": 0.4, "roll_var_deg": 30, "distribution": "spherical")");
  EXPECT_EQ(digest_of(stems_digest(tree), tree.leaves).hex(), "4cc1cd3de622a66c8ab1ef84c9598aab");
}

}  // namespace
}  // namespace forestlod
