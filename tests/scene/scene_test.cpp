#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "core/experiment/image_measures.hpp"
#include "core/scene/planting.hpp"
#include "core/scene/scene_spec.hpp"
#include "tests/scene/fixtures.hpp"

namespace forestlod {
namespace {

PathSpec path_from(std::string_view json) { return read_path(JsonNode::parse(json, "test")); }

/// The first and last rows in which the reference sees a tree.
glm::ivec2 rows_of_tree(const Scene& scene, const View& view) {
  const Cover cover = Reference(scene, {}).frame(view).cover;
  glm::ivec2 rows{view.size_px.y, -1};
  for (int y = 0; y < view.size_px.y; ++y) {
    for (int x = 0; x < view.size_px.x; ++x) {
      if (cover.leaf.at(x, y) + cover.wood.at(x, y) > 0) rows = {std::min(rows.x, y), y};
    }
  }
  return rows;
}

TEST(SceneFile, ErrorsNameThePlaceAndWhatWouldWork) {
  EXPECT_EQ(error_in(R"({"trees": [{"species": "pine"}, {"species": "oka"}]})"),
            R"(test: trees[1].species: unknown species "oka"; did you mean "oak"?)");
  EXPECT_THAT(error_in(R"({"trees": [{"species": "oak", "cont": 2}]})"), HasSubstr(R"(did you mean "count")"));
  EXPECT_THAT(error_in(R"({"trees": [{"count": 2}]})"), HasSubstr(R"(either "species" or "model")"));
  EXPECT_THAT(error_in(R"({"trees": [{"species": "oak", "count": 0}]})"), HasSubstr("trees[0].count"));
  EXPECT_THAT(error_in(R"({"trees": [{"species": "oak", "count": 2e6}, {"species": "oak"}]})"),
              HasSubstr("the limit is"));
  EXPECT_THAT(error_in(R"({"trees": []})"), HasSubstr("a list of 1 to"));
}

TEST(SceneFile, TheSeedDecidesTheForest) {
  const char* json = R"({"seed": 4, "trees": [{"species": "aspen", "count": 9, "prototypes": 2, "height_m": 6}]})";
  const Scene scene = scene_from_json(json);
  EXPECT_EQ(scene.tree_count(), 9);
  EXPECT_NEAR(scene.stands.at(1).bounds.height_m(), 6, 1e-3);
  EXPECT_EQ(scene.digest(), scene_from_json(json).digest());
  EXPECT_NE(scene.digest(), scene_from_json(std::string(json).replace(9, 1, "5")).digest());
}

TEST(SceneFile, LeavesOnlyTakesTheWoodAndChangesNothingElse) {
  const std::string rest = R"("terrain": {"relief_m": 9, "triangles": 1000},
                              "trees": [{"species": "aspen", "count": 4, "prototypes": 1}]})";
  const Scene whole = scene_from_json("{" + rest);
  const SceneSpec spec = read_input(JsonNode::parse(R"({"leaves_only": true, )" + rest, "test"));
  const Scene leafy = scene_from_json(scene_to_json(spec).dump());
  const auto unchanged = [](const Scene& scene) {
    const Stand& stand = scene.stands.at(0);
    Digest digest = digest_of(scene.canopy, stand.trees, stand.bounds, stand.crown, stand.prototype.leaves);
    for (const std::string_view shape : path_shape_names) {
      digest = digest_of(digest, lay_path(read_path(JsonNode(shape, "test")), scene, {64, 48}, 1).back().camera);
    }
    return digest;
  };
  EXPECT_EQ(unchanged(leafy), unchanged(whole));
  EXPECT_NE(leafy.stands[0].digest, whole.stands[0].digest);
  EXPECT_NE(leafy.digest(), whole.digest());
  EXPECT_EQ(leafy.stands[0].prototype.materials.size(), 1);

  const View view = flight_along(PathShape::dolly, whole, {64, 48}, 1).view(0);
  const Cover with_wood = Reference(whole, {}).frame(view).cover;
  const Cover without = Reference(leafy, {}).frame(view).cover;
  EXPECT_GT(total(with_wood.wood), 10);
  EXPECT_EQ(total(without.wood), 0);
  EXPECT_THAT(total(without.leaf) / total(with_wood.leaf), testing::AllOf(testing::Gt(1), testing::Lt(1.2)));
}

constexpr std::string_view bare_pole = "usemtl bark\nv -0.1 0 0\nv 0.1 0 0\nv 0 4 1\nf 1 2 3\n";

TEST(SceneFile, LeavesOnlyRefusesATreeWithNoLeaves) {
  const TempFolder folder;
  EXPECT_THAT(error_in(fmt::format(R"({{"leaves_only": true, "trees": [{{"model": "{}"}}]}})",
                                   folder.write("pole.obj", bare_pole).string())),
              HasSubstr("trees[0]: pole has no leaves"));
}

RC_GTEST_PROP(Planting, PlantsEveryTreeInsideTheSquareAndApart, ()) {
  const auto count = *rc::gen::inRange<size_t>(2, 200);
  std::vector stands(1, Stand(square_leaves({{0, 1, 0}}, 1)));
  const Terrain level{Transform()};
  plant(std::array{PlantingOrder{stands, count}}, {level, {100, 100}}, *rc::gen::arbitrary<uint32_t>());
  const std::vector<Tree>& trees = stands[0].trees;
  RC_ASSERT(trees.size() == count);
  const double least_m = 0.29 * 100 / std::ceil(std::sqrt(count));
  for (const Tree& tree : trees) {
    RC_ASSERT(std::max(std::abs(tree.position.x), std::abs(tree.position.z)) < 50);
    RC_ASSERT(std::ranges::count_if(
                  trees, [&](const Tree& other) { return distance(other.position, tree.position) < least_m; }) == 1);
  }
}

TEST(Paths, ADollyGoesFromAFullFrameToSixteenPixelsForAnySizeOfTree) {
  for (const char* json : {R"({"trees": [{"species": "aspen", "height_m": 1}]})",
                           R"({"trees": [{"species": "aspen", "height_m": 60}]})"}) {
    const Scene scene = scene_from_json(json);
    const Flight flight = flight_along(PathShape::dolly, scene, {160, 120}, 3);
    ASSERT_EQ(flight.moments.size(), 241);
    const auto height_px = [&](int tick) {
      const glm::ivec2 rows = rows_of_tree(scene, flight.view(tick));
      return rows.y - rows.x + 1;
    };
    EXPECT_NEAR(height_px(0), 115, 5);
    EXPECT_NEAR(height_px(120), std::sqrt(115 * 16), 3);
    EXPECT_NEAR(height_px(240), 16, 1);
  }
}

TEST(Paths, ACloseUpEndsOnOneWholeLeafAgainstTheSkyInEqualRatios) {
  // A block of leaves, and one beside it. The least is nearer than the near plane when it fills the usual lens.
  for (const float edge_m : {0.01F, 0.3F}) {
    std::vector<glm::vec3> centres{glm::vec3(12, 40, 0) * edge_m};
    for (int leaf = 0; leaf < 500; ++leaf)
      centres.push_back(glm::vec3(leaf % 10 - 5, 35 + leaf / 10 % 10, leaf / 100 - 2) * edge_m);
    const Scene scene = scene_of_one(square_leaves(centres, edge_m));
    const Flight flight = flight_along(PathShape::closeup, scene, {160, 120}, 3);
    const auto distance_m = [&](int tick) {
      return glm::distance(flight.view(tick).camera.eye, flight.view(tick).camera.target);
    };
    EXPECT_LT(glm::distance(flight.view(0).camera.eye,
                            flight_along(PathShape::dolly, scene, {160, 120}, 3).view(0).camera.eye),
              1e-4);
    EXPECT_NEAR(distance_m(120) / distance_m(0), distance_m(240) / distance_m(120), 1e-3);
    EXPECT_GT(distance_m(240), 2 * near_plane_m);
    EXPECT_LT(glm::distance(flight.view(240).camera.target, centres[0]), edge_m / 100);
    EXPECT_NEAR(total(Reference(scene, {}).frame(flight.view(240)).cover.leaf), 112 * 112, 400);
  }
}

TEST(Paths, ACloseUpOfATreeWithNoLeavesEndsOnItsWood) {
  const TempFolder folder;
  const Scene scene = scene_of_model(folder.write("pole.obj", bare_pole));
  const Camera last = flight_along(PathShape::closeup, scene, {64, 48}, 3).view(240).camera;
  EXPECT_LT(glm::distance(last.target, {0, 4, 1}), 1e-3);
  EXPECT_LT(glm::distance(last.eye, last.target), 1);
}

TEST(Paths, EveryShapeKeepsTreesInViewFromAboveTheGround) {
  for (const char* count : {"1", "2", "300"}) {
    const Scene scene =
        scene_from_json(std::string(R"({"trees": [{"species": "aspen", "prototypes": 1, "count": )") + count + "}]}");
    Reference reference(scene, {});
    for (const PathShape shape : {PathShape::dolly, PathShape::orbit, PathShape::walk, PathShape::flyover}) {
      const Flight flight = flight_along(shape, scene, {64, 36}, 3);
      for (const int tick : flight.measured) {
        EXPECT_GT(flight.view(tick).camera.eye.y, 1);
        EXPECT_GT(total(reference.frame(flight.view(tick)).cover.leaf), 5)
            << count << " trees, shape " << static_cast<int>(shape);
      }
    }
  }
}

TEST(Paths, KeyframesAreJoinedByStraightLines) {
  const PathSpec path = read_path(JsonNode::parse(R"({"keyframes": [
      {"time_s": 0, "eye": [0, 2, 10], "target": [0, 2, 0]},
      {"time_s": 2, "eye": [8, 2, 10], "target": [0, 2, 0], "fov_deg": 20}]})",
                                                  "test"));
  const std::vector<Moment> moments = lay_path(path, {}, {64, 64}, 8);
  ASSERT_EQ(moments.size(), 61);
  EXPECT_FLOAT_EQ(moments[15].camera.eye.x, 2);
  EXPECT_FLOAT_EQ(moments[30].camera.fov_deg, 30);
}

TEST(Paths, EveryShapeStaysOverTheHillsAndSeesTrees) {
  for (const int seed : {1, 2}) {
    const Scene scene =
        scene_from_json(fmt::format(R"({{"seed": {}, "terrain": {{"relief_m": 90, "feature_m": 160, "triangles": 9000}},
        "transform": {{"move_m": [900, 0], "turn_deg": 70}}, "trees": [{{"species": "oak", "prototypes": 1, "count": 150}}]}})",
                                    seed));
    Reference reference(scene, {});
    for (const PathShape shape : {PathShape::dolly, PathShape::orbit, PathShape::walk, PathShape::flyover}) {
      const Flight flight = flight_along(shape, scene, {48, 27}, 3);
      for (const Moment& moment : flight.moments) {
        const float over_m = moment.camera.eye.y - scene.terrain.height_at(seen_from_above(moment.camera.eye));
        ASSERT_GT(over_m, 1.69);
        ASSERT_TRUE(shape != PathShape::walk || over_m < 1.71);
      }
      for (const int tick : flight.measured) {
        EXPECT_GT(total(reference.frame(flight.view(tick)).cover.leaf), 5) << static_cast<int>(shape) << " " << tick;
      }
    }
  }
}

TEST(Paths, OnHillsAWalkPassesOverAStrayAndEntersTheWood) {
  std::string positions = "[0, 200]";
  for (int index = 0; index < 100; ++index) positions += fmt::format(", [{}, {}]", 60 + index % 10 * 7, index / 10 * 7);
  const Scene scene = scene_from_json(fmt::format(
      R"({{"terrain": {{"relief_m": 5, "triangles": 1000}}, "trees": [{{"species": "oak", "prototypes": 1, "positions": [{}]}}]}})",
      positions));
  const glm::vec3 end = lay_path({"walk", PathShape::walk}, scene, {64, 64}, 1).back().camera.eye;
  EXPECT_TRUE(end.x > 55 && end.x < 128 && end.z > 0 && end.z < 63) << end.x << " " << end.z;
}

TEST(Paths, KeyframesCanStandOnTheGround) {
  const Scene scene{.terrain = terrain_of([](glm::vec2 plan) { return plan.x / 2; }, 50)};
  const PathSpec path =
      path_from(R"({"above_ground": true, "keyframes": [{"time_s": 0, "eye": [10, 2, 0], "target": [-4, 1, 0]}]})");
  const Camera camera = lay_path(path, scene, {64, 64}, 8).at(0).camera;
  EXPECT_NEAR(camera.eye.y, 7, 1e-4);
  EXPECT_NEAR(camera.target.y, -1, 1e-4);
}

TEST(Paths, TheEnvironmentCarriesOnFromTheScenesAndEachKeyframes) {
  Scene scene = scene_of_one(square_leaves({{0, 1, 0}}, 1));
  scene.environment.wind_m_s = 4;
  const PathSpec path = path_from(R"({"shape": "orbit", "keyframes": [
      {"time_s": 1, "environment": {"autumn": 1}}, {"time_s": 3, "environment": {"wind_m_s": 8, "shadows": true}}]})");
  const std::vector<Moment> moments = lay_path(read_path(JsonNode(path_to_json(path), "test")), scene, {64, 64}, 8);
  ASSERT_EQ(moments.size(), 91);
  EXPECT_NEAR(moments[15].environment.autumn, 0.5, 1e-5);
  EXPECT_EQ(moments[15].environment.wind_m_s, 4);
  EXPECT_EQ(moments[60].environment.autumn, 1);
  EXPECT_NEAR(moments[60].environment.wind_m_s, 6, 1e-5);
  EXPECT_FALSE(moments[89].environment.shadows);
  EXPECT_TRUE(moments[90].environment.shadows);
  EXPECT_EQ(moments[45].camera.eye, lay_path({"orbit", PathShape::orbit}, scene, {64, 64}, 3)[45].camera.eye);
}

TEST(Paths, BadKeyframesAreNamed) {
  const auto error = [](const char* json) { return input_error_of([&] { path_from(json); }); };
  EXPECT_THAT(error(R"({"shape": "walk", "keyframes": [{"time_s": 0, "environment": {"autum": 1}}]})"),
              HasSubstr(R"(keyframes[0].environment: unknown key "autum")"));
  EXPECT_THAT(error(R"({"shape": "walk", "keyframes": [{"time_s": 0, "eye": [0, 0, 0]}]})"),
              HasSubstr("moves the camera"));
  EXPECT_THAT(error(R"({"keyframes": [{"time_s": 0, "environment": {}}]})"), HasSubstr(R"("eye" is needed)"));
  EXPECT_THAT(error(R"({"shape": "wlak"})"), HasSubstr(R"(did you mean "walk")"));
}

}  // namespace
}  // namespace forestlod
