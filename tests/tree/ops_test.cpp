// What the generator adds to Weber and Penn's model.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/tree/grow/attractors.hpp"
#include "core/tree/grow/growth.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

using testing::ElementsAre;

/// A 10 m tree. Its envelope is two cones, from 2 m up, that meet at 6 m with a radius of 3 m. `ops` run in order.
Skeleton grow(std::string_view ops) {
  Json root{{"crown", Json::parse(R"({"base_share": 0.2, "shape": "cylindrical", "envelope_width": 0.3,
                                      "envelope_power_low": 1, "envelope_power_high": 1})")},
            {"ops", Json::parse(fmt::format("{{{}}}", ops))}};
  Json recipe;
  for (const auto& op : root["ops"].items()) recipe.push_back(op.key());
  root["recipe"] = recipe;
  return grow_skeleton(species_from(root.dump()), 5);
}

Skeleton on_pole(std::string_view ops) {
  return grow(fmt::format(R"("pole": {{"kind": "trunk", "flare": 0}}, {})", ops));
}

glm::vec3 tip_of(const Stem& stem) { return stem.points.back().position; }

float room_in_envelope_m(glm::vec3 point) { return 3 - 0.75F * std::abs(point.y - 6) - std::hypot(point.x, point.z); }

/// From one stem's tip to another's, seen from above.
float turn_deg(const Stem& from, const Stem& to) {
  const float radians = std::atan2(tip_of(to).x, tip_of(to).z) - std::atan2(tip_of(from).x, tip_of(from).z);
  return std::abs(std::remainder(glm::degrees(radians), 360.0F));
}

void expect_connected(const Skeleton& tree) {
  for (uint32_t index = 1; index < tree.stems.size(); ++index) {
    const Stem& stem = tree.stems[index];
    ASSERT_LT(stem.parent, index);
    const glm::vec3 joint = tree.stems[stem.parent].point_at(stem.parent_offset_m).position;
    ASSERT_LT(glm::distance(joint, stem.points[0].position), 1e-4);
  }
  for (const LeafSite& leaf : tree.leaves) {
    ASSERT_LT(glm::distance(tree.stems.at(leaf.stem).point_at(leaf.offset_m).position, leaf.position), 1e-4);
  }
}

TEST(Ops, AWhorlSharesANodeEvenly) {
  const Skeleton tree = on_pole(R"("a": {"kind": "level", "count": 10, "whorl": 5, "rotate_deg": 30})");
  ASSERT_EQ(tree.stems.size(), 11);
  for (const size_t index : {2U, 3U, 4U, 5U, 7U, 10U}) {
    EXPECT_EQ(tree.stems[index].parent_offset_m, tree.stems[index - 1].parent_offset_m);
    EXPECT_NEAR(turn_deg(tree.stems[index - 1], tree.stems[index]), 72, 0.01);
  }
  EXPECT_GT(tree.stems[6].parent_offset_m, tree.stems[5].parent_offset_m + 1);
  EXPECT_NEAR(turn_deg(tree.stems[1], tree.stems[6]), 30, 0.01);
}

TEST(Ops, TwistCarriesBudsRound) {
  const Skeleton tree = grow(R"("pole": {"kind": "trunk", "segments": 2, "twist_deg": 100},
                                "a": {"kind": "level", "count": 2, "rotate_deg": 0})");
  ASSERT_LT(tree.stems[1].parent_offset_m, 5);
  EXPECT_NEAR(turn_deg(tree.stems[1], tree.stems[2]), 50, 0.01);
}

TEST(Ops, TheGrowthForceBendsThinWoodMore) {
  for (const float radius_cm : {1.0F, 4.0F}) {
    const Stem stem = grow(fmt::format(R"("a": {{"kind": "trunk", "taper": 0, "segments": 2, "radius_ratio": {},
                                          "force_deg_m": 1, "force_direction": [1, 0, 0]}})",
                                       radius_cm / 1000))
                          .stems[0];
    EXPECT_NEAR(glm::degrees(std::asin(tip_of(stem).x / 5)), 5 / radius_cm, 0.02);
  }
}

TEST(Ops, BaseSplitsMakeALowForkOrTipForks) {
  for (const float share : {0.25F, 0.875F}) {
    const Skeleton tree = grow(
        fmt::format(R"("a": {{"kind": "trunk", "segments": 8, "base_splits": 1, "split_start_share": {}}})", share));
    ASSERT_EQ(tree.stems.size(), 2);
    EXPECT_FLOAT_EQ(tree.stems[1].start_m, 10 * share);
  }
}

TEST(Ops, ALevelsSplitErrorLeavesNoShareOver) {
  const Skeleton tree = on_pole(
      R"("a": {"kind": "level", "count": 400, "segments": 2, "splits_per_segment": 0.25, "split_error": "level"})");
  EXPECT_THAT(tree.stems_per_level(), ElementsAre(1, 500));
}

TEST(Ops, TrunksSplayFromOneFoot) {
  const Skeleton tree =
      grow(R"("a": {"kind": "trunk", "count": 4, "splay_deg": 60}, "b": {"kind": "level", "count": 3})");
  ASSERT_THAT(tree.stems_per_level(), ElementsAre(4, 12));
  for (size_t trunk = 0; trunk < 4; ++trunk) EXPECT_NEAR(tip_of(tree.stems[trunk]).y, 5, 1e-3);
  expect_connected(tree);
}

TEST(Ops, RootsEndUndergroundAndBearNothing) {
  const Skeleton tree = on_pole(R"("roots": {"kind": "roots", "count": 5}, "cut": {"kind": "prune"},
                                   "a": {"kind": "level", "count": 7})");
  ASSERT_EQ(tree.stems.size(), 13);
  for (const Stem& root : std::span(tree.stems).subspan(1, 5)) {
    EXPECT_GT(root.points[0].position.y, 0);
    EXPECT_LT(tip_of(root).y, 0);
  }
  for (const Stem& stem : tree.stems) EXPECT_EQ(stem.parent, 0);
}

constexpr std::string_view leafy_limbs =
    R"("a": {"kind": "level", "count": 30, "segments": 16, "down_angle_deg": 90, "splits_per_segment": 0.1},
       "b": {"kind": "level", "count": 9}, "c": {"kind": "leaves"})";

TEST(Ops, PruningKeepsWhatIsInsideAndMovesNothing) {
  const Skeleton whole = on_pole(leafy_limbs);
  const Skeleton cut = on_pole(fmt::format(R"({}, "cut": {{"kind": "prune", "clearance_m": 4}})", leafy_limbs));
  expect_connected(cut);
  EXPECT_THAT(cut.leaves.size(), testing::AllOf(testing::Gt(50), testing::Lt(whole.leaves.size() / 2)));
  for (const Stem& stem : std::span(cut.stems).subspan(1)) {
    EXPECT_GT(room_in_envelope_m(tip_of(stem)), 0);
    EXPECT_GE(tip_of(stem).y, 4);
    const auto same =
        std::ranges::find(whole.stems, stem.points[1].position, [](const Stem& s) { return s.points[1].position; });
    ASSERT_NE(same, whole.stems.end());
    EXPECT_NEAR(stem.radius_at(stem.length_m), same->radius_at(stem.length_m), 1e-6);
  }
}

TEST(Ops, ColonisationFillsTheEnvelope) {
  const Skeleton tree = on_pole(R"("a": {"kind": "colonise", "points": 4000}, "b": {"kind": "leaves"})");
  expect_connected(tree);
  std::vector<glm::vec3> wood;
  for (const Stem& stem : std::span(tree.stems).subspan(1)) {
    for (const StemPoint& point : stem.points) wood.push_back(point.position);
    EXPECT_NEAR(glm::distance(stem.points[0].position, stem.points[1].position), 0.2, 1e-4);
  }
  for (const glm::vec3 point : wood) ASSERT_GT(room_in_envelope_m(point), -0.4);
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const glm::vec3 place{vary(random, 3), random.between(2, 10), vary(random, 3)};
    const auto near = [&](glm::vec3 point) { return glm::distance(point, place) < 0.8F; };
    EXPECT_TRUE(room_in_envelope_m(place) < 0 || std::ranges::any_of(wood, near));
  }
}

TEST(Ops, ColonisedRadiiFollowThePipeModel) {
  const Skeleton tree = grow(R"("pole": {"kind": "trunk", "taper": 0, "radius_ratio": 0.1},
                                "a": {"kind": "colonise", "pipe_power": 2, "tip_radius_m": 0.01})");
  ASSERT_GT(tree.stems.size(), 50);
  // Each stem ends in one tip, so its cross-section is that of a tip for itself and for each that descends from it.
  std::vector<float> tips(tree.stems.size(), 1);
  for (size_t index = tips.size() - 1; index > 0; --index) {
    const Stem& stem = tree.stems[index];
    tips[stem.parent] += tips[index];
    EXPECT_NEAR(stem.radius_m, 0.01 * std::sqrt(tips[index]), 1e-5);
  }
}

TEST(Ops, TheGridFindsWhatAFullSearchDoes) {
  Random random(3);
  std::vector<glm::vec3> places(530);
  for (glm::vec3& place : places) place = {vary(random, 3), vary(random, 5), vary(random, 1)};
  const auto nodes = std::span(places).first(30);
  const auto points = std::span(places).subspan(30);
  Attractors attractors(points, 1, 0.3F);
  for (uint32_t node = 0; node < nodes.size(); ++node) attractors.meet(node, nodes[node]);
  ASSERT_EQ(attractors.all().size(), 500);
  for (const Attractor& point : attractors.all()) {
    const auto distance_m = [&](glm::vec3 node) { return glm::distance(node, point.position); };
    const auto nearest = std::ranges::min_element(nodes, {}, distance_m);
    const bool pulls = distance_m(*nearest) >= 0.3F && distance_m(*nearest) < 1;
    EXPECT_EQ(point.nearest_node.value_or(99), pulls ? nearest - nodes.begin() : 99);
  }
}

std::string every_op(int twigs, int leaves) {
  return fmt::format(
      R"("trunk": {{"kind": "trunk", "count": 2, "splay_deg": 10, "lean_deg": 8, "twist_deg": 90, "curve_var_deg": 40}},
    "roots": {{"kind": "roots", "splits_per_segment": 0.2, "split_error": "level"}},
    "limbs": {{"kind": "level", "count": 12, "whorl": 3, "force_deg_m": 30, "force_direction": [0.3, -1, 0]}},
    "cut": {{"kind": "prune", "ragged_m": 0.5}}, "fill": {{"kind": "colonise", "points": 400, "rise": 0.2}},
    "twigs": {{"kind": "level", "count": {}}}, "leaves": {{"kind": "leaves", "count": {}, "bend": 0.3}})",
      twigs, leaves);
}

TEST(Ops, LaterOpsMoveNothingOfEarlierOnes) {
  const Skeleton tree = grow(every_op(4, 5));
  expect_connected(tree);
  EXPECT_EQ(stems_digest(grow(every_op(4, 9))), stems_digest(tree));
  EXPECT_EQ(stems_digest(grow(every_op(8, 5)), 2), stems_digest(tree, 2));
  EXPECT_NE(stems_digest(grow(every_op(8, 5))), stems_digest(tree));
}

// GCC and Clang give this digest, optimised or not.
TEST(Ops, ARecipeOfEveryOpAlwaysGivesTheSameBytes) {
  const Skeleton tree = grow(every_op(4, 5));
  EXPECT_EQ(digest_of(stems_digest(tree), tree.leaves).hex(), "0b225d60cbc41e6de214a1a9460c5a95");
}

}  // namespace
}  // namespace forestlod
