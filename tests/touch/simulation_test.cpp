#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/scene/load_scene.hpp"
#include "core/touch/springs.hpp"
#include "tests/support/files.hpp"
#include "tests/support/wind.hpp"
#include "tests/touch/fixtures.hpp"

namespace forestlod {
namespace {

using testing::HasSubstr;

constexpr std::string_view small_bush = R"({"species": "bush", "prototypes": 1})";
constexpr std::string_view film_bush = R"({"species": "bush", "grade": "film"})";

std::string ball(std::string_view path) {
  return fmt::format(R"({{"shape": "ball", "triangles": 1000, "height_m": 0.4, "path": [{}]}})", path);
}

void expect_leaves_part_and_settle(const Scene& scene, double lasts_s) {
  const Crossing crossing = cross(scene, lasts_s + 5);
  fmt::println("{} of {} leaves are cut; at rest {:.1f} s after the last touch", crossing.cut, crossing.cut_without,
               crossing.last_moving_s - crossing.last_touch_s);
  EXPECT_GT(crossing.cut_without, 200);
  EXPECT_LE(crossing.cut * 10, crossing.cut_without);
  EXPECT_LT(crossing.last_moving_s, crossing.last_touch_s + 5);
}

TEST(SlowInteraction, LeavesPartRoundTheFigureAndSettle) {
  for (const std::string_view bush : {film_bush, small_bush}) {
    for (const float z_m : {0.0F, 0.25F, -0.3F, 0.55F, -0.9F})
      expect_leaves_part_and_settle(scene_with_body(bush, walker(3, z_m)), 5);
  }
}

TEST(SlowInteraction, WorksOnTheSampleFicusAndBush) {
  SKIP_WITHOUT_SAMPLES();
  for (const auto& [file, height_m] :
       {std::pair("scopia_ficus_tree/ficusTree.obj", 2.2), {"scopia_bush/bush.obj", 1.31}}) {
    const std::string tree = fmt::format(R"({{"model": {}, "height_m": {}}})",
                                         json_text(sample_file(std::string("trees/") + file).string()), height_m);
    for (const float z_m : {0.3F, -0.45F}) expect_leaves_part_and_settle(scene_with_body(tree, walker(3, z_m)), 5);
  }
}

TEST(Interaction, LeavesPartRoundABallAndSettle) {
  expect_leaves_part_and_settle(
      scene_with_body(film_bush, ball(R"({"time_s": 0, "at": [-2, 1.2, 0.6]}, {"time_s": 2, "at": [2, 1.2, 0.6]})")),
      2);
}

TEST(Interaction, OnlyWhatIsTouchedMovesAndNothingComesApart) {
  const Scene scene = scene_with_body(R"({"species": "bush", "prototypes": 1, "positions": [[0, 0], [5, 0]]})",
                                      ball(R"({"time_s": 0, "at": [-2, 1, 0.3]}, {"time_s": 1, "at": [0, 1, 0.3]})"));
  Simulation simulation(scene);
  simulation.advance_to(1, {});
  const Stir stir = simulation.stir();
  ASSERT_EQ(stir.trees.size(), 1);
  const Stand& stand = scene.stands[0];
  EXPECT_EQ(stand.trees[stir.trees[0].tree].position.x, 0);
  EXPECT_GT(farthest_moved_m(scene, stir), 0.1);

  const TreePose pose(stand.prototype, stand.hinges, stir.trees[0].bending);
  EXPECT_LE(farthest_moved_m(scene, stir), pose.reach_m);
  for (const Leaf& leaf : hinged_leaves(stand.prototype, stand.hinges)) {
    ASSERT_LT(
        glm::distance(pose.of(leaf.joint) * leaf.position, pose.joints[joint_of_hinge(leaf.joint)] * leaf.position),
        1e-4);
  }
  for (size_t index = 0; const Joint& joint : stand.prototype.joints) {
    const Rigid carrier = joint.position.y < 0.02 ? Rigid() : pose.joints[joint.parent];
    ASSERT_LT(glm::distance(pose.joints[index++] * joint.position, carrier * joint.position), 1e-4);
  }

  simulation.advance_to(1.1, {.interaction = false});
  EXPECT_TRUE(simulation.stir().trees.empty());
}

TEST(Interaction, IsTheSameAtAnyFrameRateAndFromRunToRun) {
  const Scene scene =
      scene_with_body(small_bush, ball(R"({"time_s": 0, "at": [-1.5, 1, 0]}, {"time_s": 1, "at": [0, 1, 0]})"));
  const auto after_a_second = [&](int frames) {
    Simulation simulation(scene);
    for (int frame = 0; frame <= frames; ++frame)
      simulation.advance_to(frame / static_cast<double>(frames), {.wind_m_s = 6});
    return simulation.stir().trees;
  };
  const std::vector<BentTree> slow = after_a_second(30);
  ASSERT_FALSE(slow.empty());
  EXPECT_TRUE(after_a_second(144) == slow);
  EXPECT_TRUE(after_a_second(30) == slow);
}

TEST(Interaction, IsStableAfterABodyIsDroppedIntoACrown) {
  const Scene scene = scene_with_body(film_bush, ball(R"({"time_s": 0, "at": [0.5, 1.3, 0.3]})"));
  Simulation simulation(scene);
  simulation.advance_to(3, {});
  const Stir settled = simulation.stir();
  EXPECT_LE(leaves_in_body(scene, settled, true) * 10, leaves_in_body(scene, settled, false));
  EXPECT_LT(farthest_moved_m(scene, settled), 1);

  simulation.advance_to(3.5, {});
  const Stir leaning = simulation.stir();
  simulation.advance_to(5, {});
  EXPECT_TRUE(simulation.stir().trees == leaning.trees);
  simulation.advance_to(5.1, {.wind_m_s = 5});
  EXPECT_FALSE(simulation.stir().trees == leaning.trees);
}

TEST(Interaction, ABodyFarAwayDoesNotChangeTheWind) {
  const Scene with = scene_with_body(small_bush, ball(R"({"time_s": 0, "at": [700, 0]})"));
  const Scene without = scene_from_json(fmt::format(R"({{"trees": [{}]}})", small_bush));
  ASSERT_GT(with.stands[0].prototype.joints.size(), without.stands[0].prototype.joints.size());
  const auto wood = [](const Scene& scene) {
    const Stand& stand = scene.stands[0];
    return blown(stand, stand.prototype.wood[0], {.wind_m_s = 12}, 1.7);
  };
  EXPECT_TRUE(wood(with) == wood(without));
}

TEST(Interaction, AModelsSolidCrownStaysOnItsTrunk) {
  SKIP_WITHOUT_SAMPLES();
  const std::string model = json_text(sample_file("trees/pmndrs_spruce/tree-spruce-0-0.glb").string());
  const Scene scene = scene_with_body(fmt::format(R"({{"model": {}, "height_m": 2.4}})", model), walker(1.5F, 0.2F));
  Simulation simulation(scene);
  simulation.advance_to(1.5, {});
  EXPECT_LT(farthest_moved_m(scene, simulation.stir()), 0.3);
}

/// A leaf of 10 cm that hangs from its top edge, across the Z axis.
Scene lone_leaf_and(BodySpec body) {
  Prototype prototype = square_leaves({{0, 1.05F, 0}}, 0.1F);
  for (Vertex& vertex : prototype.base_leaves[0].vertices) vertex.position.y -= 0.05F / prototype.leaves[0].scale;
  Scene scene = scene_of_one(std::move(prototype));
  std::vector<std::string> notes;
  add_bodies(make_bodies(std::span(&body, 1), notes), scene);
  return scene;
}

/// How far the leaf's tip has swung along Z, at most and with its sign.
float widest_swing_m(const Scene& scene) {
  Simulation simulation(scene);
  float widest_m = 0;
  for (int step = 0; step < 20; ++step) {
    simulation.advance_to(step / 60.0, {});
    for (const BentTree& bent : simulation.stir().trees) {
      const TreePose pose(scene.stands[0].prototype, scene.stands[0].hinges, bent.bending);
      const float swing_m = (pose.of(scene.stands[0].hinges.of_leaves[0]) * glm::vec3(0, 0.95F, 0)).z;
      if (std::abs(swing_m) > std::abs(widest_m)) widest_m = swing_m;
    }
  }
  return widest_m;
}

TEST(Interaction, AFastBodyDoesNotTunnel) {
  // It is never within half a metre of the leaf at the end of a step.
  const std::vector<Waypoint> shot{{0, {0, 0.9F, -2.25F}}, {0.05F, {0, 0.9F, 2.25F}}};
  EXPECT_GT(
      widest_swing_m(lone_leaf_and({.shape = BodyShape::ball, .height_m = 0.1F, .triangles = 1000, .path = shot})),
      0.05);
}

TEST(Interaction, AnyMeshIsABody) {
  const TempFolder folder;
  const std::string corners = "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nv 0 1 -1\n";
  const std::vector<Waypoint> push{{0, {0, 0.5F, -0.5F}}, {0.3F, {0, 0.5F, 0.3F}}};
  // A sheet facing either way, a pyramid, and one that is wound inside out.
  for (const char* faces : {"f 1 2 3 4\n", "f 4 3 2 1\n", "f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n",
                            "f 4 3 2 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n"}) {
    const BodySpec body{BodyShape::model, folder.write("a.obj", corners + faces), 0.52F, 0, {}, push};
    EXPECT_GT(widest_swing_m(lone_leaf_and(body)), 0.05) << faces;
  }
}

TEST(Interaction, AStoutTrunkDoesNotGiveWay) {
  const Scene scene = scene_with_body(R"({"species": "oak"})",
                                      ball(R"({"time_s": 0, "at": [-1, 1, 0]}, {"time_s": 0.5, "at": [0, 1, 0]})"));
  Simulation simulation(scene);
  simulation.advance_to(0.5, {});
  EXPECT_LT(farthest_moved_m(scene, simulation.stir()), 0.05);
}

TEST(Springs, SwingAtTheirOwnFrequency) {
  // The square root of 36 over 0.1 is 3.02 Hz, and damping takes 2% from it.
  const Spring spring{0.1F, 36, 0.01F};
  Swing swing{{0.1F, 0, 0}};
  std::vector<float> downward_s;
  for (int step = 0; step < 6000; ++step) {
    swing.rate = free_rate(spring, swing, 1.0F / 6000, 10);
    const float before = std::exchange(swing.angles, swing.angles + swing.rate / 6000.0F).x;
    if (before > 0 && swing.angles.x <= 0) downward_s.push_back(static_cast<float>(step) / 6000);
  }
  EXPECT_NEAR(1 / (downward_s.at(1) - downward_s.at(0)), 3.02 * std::sqrt(1 - 0.2 * 0.2), 0.01);
}

TEST(Springs, ABareStemHasAboutTheFrequencyOfATaperedBeam) {
  // A cone's first mode is 8.72 (r / 2) sqrt(E / density) / L^2 radians a second (Kirchhoff 1879). Ours bends as a rod
  // of half its radius, which is softer.
  Prototype pole;
  pole.joints = {{.length_m = 1, .radius_m = 0.01F}};
  const float exact = 8.72F * 0.005F * std::sqrt(9e9F / 850);
  const float ours = stem_springs(pole, Hinges(pole))[0].frequency();
  EXPECT_GT(ours, exact / 4);
  EXPECT_LT(ours, exact);
  pole.timber.stiffness_gpa *= 4;
  EXPECT_NEAR(stem_springs(pole, Hinges(pole))[0].frequency(), 2 * ours, 0.01);
}

TEST(Bodies, BadEntriesAreNamed) {
  const auto error = [](std::string_view body) { return input_error_of([&] { scene_with_body(small_bush, body); }); };
  EXPECT_THAT(error("{}"), HasSubstr(R"(bodies[0]: the key "path" is needed)"));
  EXPECT_THAT(error(R"({"shape": "bal"})"), HasSubstr(R"(did you mean "ball"?)"));
  EXPECT_THAT(error(ball(R"({"time_s": 1, "at": [0, 0]}, {"time_s": 1, "at": [1, 0]})")),
              HasSubstr("path[1].time_s: must be later"));
  EXPECT_THAT(error(ball(R"({"time_s": 0, "at": [0, 0]}, {"time_s": 1, "at": [500, 0]})")), HasSubstr("500 m/s"));
}

TEST(Bodies, AFigureStandsOnTheGroundAndFacesItsWay) {
  const Scene scene = scene_with_body(
      small_bush, R"({"height_m": 2, "path": [{"time_s": 1, "at": [5, 0]}, {"time_s": 5, "at": [10, 0]}]})");
  for (const double time_s : {0.0, 2.0, 2.3, 2.6, 9.0}) {
    const std::vector<Rigid> limbs = scene.bodies.limbs_at(time_s, scene.terrain);
    Box box;
    for (const Vertex& vertex : scene.bodies.posed(limbs).vertices) box.add(vertex.position);
    EXPECT_NEAR(box.low.y, 0, 0.06);
    EXPECT_NEAR(box.high.y, 2, 0.12);
    EXPECT_NEAR(limbs[0].shift.x, std::clamp(5 + 1.25 * (time_s - 1), 5.0, 10.0), 1e-4);
    EXPECT_NEAR((limbs[0].turn * glm::vec3(0, 0, 1)).x, 1, 1e-5);
  }
}

}  // namespace
}  // namespace forestlod
