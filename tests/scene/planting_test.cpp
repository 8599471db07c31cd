#include "core/scene/planting.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <nlohmann/json.hpp>

#include "core/scene/load_scene.hpp"
#include "tests/scene/fixtures.hpp"

namespace forestlod {
namespace {

std::string aspens(std::string_view entry_keys, std::string_view scene_keys = "") {
  return fmt::format(R"({{{} "trees": [{{"species": "aspen", "prototypes": 2, {}}}]}})", scene_keys, entry_keys);
}

RC_GTEST_PROP(Planting, TheSamePositionsGiveTheSameForestInAnyOrder,
              (const std::vector<std::array<int8_t, 3>>& points)) {
  RC_PRE(!points.empty());
  Planting planting;
  for (const auto [x, z, yaw] : points) planting.positions.push_back({x % 6 * 0.7, z % 6 * 0.7, {.yaw_deg = yaw}});
  const auto digest = [&] {
    Scene scene{.stands = std::vector(3, Stand(square_leaves({{0, 1, 0}}, 1)))};
    plant(std::array{PlantingOrder{scene.stands, points.size(), planting}}, {scene.terrain}, 1);
    RC_ASSERT(scene.tree_count() == points.size());
    return scene.digest();
  };
  const Digest before = digest();
  std::ranges::reverse(planting.positions);
  std::ranges::rotate(planting.positions,
                      planting.positions.begin() + *rc::gen::inRange<ptrdiff_t>(0, std::ssize(points)));
  RC_ASSERT(digest() == before);
}

TEST(Planting, ATreeLooksTheSameWhateverStandsBesideIt) {
  const Scene alone = scene_from_json(aspens(R"("positions": [[3.3, 4.1]])"));
  const Scene among = scene_from_json(aspens(R"("positions": [[9, 9], {"x": 3.3, "z": 4.1}, [0, 0]])"));
  const Stand& stand = *std::ranges::find(among.stands, alone.stands[0].digest, &Stand::digest);
  EXPECT_EQ(std::ranges::count(stand.trees, digest_of(alone.stands[0].trees[0]), digest_of<Tree>), 1);
  EXPECT_NE(trees_of(among)[0].scale, trees_of(among)[1].scale);
}

TEST(Planting, MapCoordinatesLoseNothing) {
  const Scene local = scene_from_json(aspens(R"("positions": [[0.123, 7.77], [-31.001, 0], [15.5, 2.049]])"));
  const char* far = R"("positions": [[500000.123, 4000007.77], [499968.999, 4000000], [500015.5, 4000002.049]])";
  EXPECT_EQ(scene_from_json(aspens(far, R"("transform": {"origin_m": [500000, 4000000]},)")).digest(), local.digest());
  const std::vector<Tree> moved =
      trees_of(scene_from_json(aspens(far, R"("transform": {"move_m": [-500000, -4000000]},)")));
  EXPECT_NEAR(std::ranges::min(moved, {}, [](const Tree& tree) { return tree.position.x; }).position.x, -31.001, 1e-4);
  EXPECT_THAT(error_in(aspens(far)), HasSubstr("trees[0].positions[0]: [500000.123, 4000007.77] ends over"));
}

TEST(Planting, ATransformMovesTurnsAndScalesEveryPoint) {
  const std::string land = R"("terrain": {"relief_m": 40, "feature_m": 100, "triangles": 3000}, "ecology": {},)";
  const Scene still = scene_from_json(aspens(R"("count": 40)", land));
  const Scene moved = scene_from_json(
      aspens(R"("count": 40)", land + R"("transform": {"move_m": [100, 7], "turn_deg": 90, "scale": 2},)"));
  const auto expected = [](glm::vec3 p) { return glm::vec3(100 + 2 * p.z, 2 * p.y, 7 - 2 * p.x); };
  for (size_t index = 0; index < 40; ++index) {
    const glm::vec3 point = to_world(trees_of(still)[index], {1, 2, 3});
    EXPECT_LT(glm::distance(to_world(trees_of(moved)[index], {1, 2, 3}), expected(point)), 1e-4);
    EXPECT_NEAR(moved.terrain.height_at(seen_from_above(expected(point))),
                2 * still.terrain.height_at(seen_from_above(point)), 1e-3);
  }
}

TEST(Planting, ATreesOwnOverridesComeBeforeItsEntrys) {
  const Scene scene =
      scene_from_json(aspens(R"("scale": 2, "yaw_deg": 90, "tint": [1, 0.5, 0], "prototype": 0, "positions": [
      [0, 0], {"x": 9, "z": 0, "height_m": 7, "yaw_deg": 180, "tint": [0, 0, 1], "prototype": 1}])"));
  const Tree& plain = scene.stands.at(0).trees.at(0);
  EXPECT_LT(glm::distance(to_world(plain, {1, 1, 0}), {0, 2, -2}), 1e-5);
  EXPECT_EQ(plain.tint, glm::vec3(1, 0.5, 0));
  const Tree& own = scene.stands.at(1).trees.at(0);
  EXPECT_NEAR(own.scale * scene.stands[1].bounds.height_m(), 7, 1e-5);
  EXPECT_NEAR(own.facing.x, -1, 1e-6);
  EXPECT_EQ(own.tint, glm::vec3(0, 0, 1));
  EXPECT_EQ(scene_from_json(aspens(R"("prototype": 1)")).stands.at(0).digest, scene.stands[1].digest);
}

TEST(Planting, NoTreeFloatsOrIsBuriedOnASlope) {
  const Scene scene =
      scene_from_json(R"({"terrain": {"size_m": 200, "relief_m": 60, "feature_m": 150, "triangles": 9000}, "trees": [
      {"species": "oak", "count": 60, "prototypes": 1}, {"species": "spruce", "count": 60, "prototypes": 2},
      {"species": "bush", "count": 60, "prototypes": 1}]})");
  float steepest = 0;
  for (const Stand& stand : scene.stands) {
    for (const Tree& tree : stand.trees) {
      // The foot's rim at the prototype's height 0, where an imported trunk would end.
      const float radius_m = stand.prototype.joints[0].radius_m;
      float highest_m = -1e9F;
      for (int step = 0; step < 32; ++step) {
        const float angle = static_cast<float>(step) * pi / 16;
        const glm::vec3 rim = to_world(tree, glm::vec3(std::cos(angle), 0, std::sin(angle)) * radius_m);
        highest_m = std::max(highest_m, rim.y - scene.terrain.height_at(seen_from_above(rim)));
      }
      EXPECT_LT(highest_m, 0.005);
      const float slope = scene.terrain.at(seen_from_above(tree.position)).slope;
      EXPECT_GT(highest_m, -0.006 * stand.bounds.height_m());
      steepest = std::max(steepest, slope);
    }
  }
  EXPECT_GT(steepest, 0.8);
}

TEST(Planting, AnEntryCanBeMadeEvergreen) {
  EXPECT_EQ(scene_from_json(aspens(R"("evergreen": true)")).stands[0].crown.deciduous, 0);
  EXPECT_EQ(scene_from_json(R"({"trees": [{"species": "pine", "evergreen": false}]})").stands[0].crown.deciduous, 1);
}

TEST(Planting, EveryKeyIsWrittenOutAndReadsBack) {
  const SceneSpec spec = read_input(JsonNode::parse(R"({"seed": 3, "canopy_texel_m": 1.3,
      "terrain": {"size_m": 70, "relief_m": 9.1, "feature_m": 80, "valley": 0.1, "roughness": 0.9, "triangles": 2000},
      "transform": {"origin_m": [4000000.01, 2], "move_m": [0.1, 3], "turn_deg": 10.1, "scale": 1.1}, "ecology": {"edge_m": 4.4},
      "trees": [{"species": "aspen", "prototypes": 1, "count": 9, "habitat": {"edge": -1}, "evergreen": true, "tint": [1, 0.9, 0.8]},
                {"species": "pine", "prototypes": 2, "scale": 0.7, "yaw_deg": 3, "prototype": 1,
                 "positions": [[4000000.3, 1], {"x": 4000009, "z": 2, "height_m": 3.3}]}]})",
                                                    "test"));
  const Json written = scene_to_json(spec);
  EXPECT_EQ(scene_to_json(read_input(JsonNode(written, "test"))), written);
  EXPECT_EQ(scene_from_json(written.dump()).digest(), load_scene(spec, {}).digest());
}

TEST(Planting, BadEntriesAreNamed) {
  EXPECT_THAT(error_in(aspens(R"("positions": "plot.csv")")),
              HasSubstr("trees[0].positions: there is no file plot.csv"));
  EXPECT_THAT(error_in(aspens(R"("positions": [[0, 0]], "count": 1)")), HasSubstr("not both"));
  EXPECT_THAT(error_in(aspens(R"("positions": [])")), HasSubstr("a list of 1 to"));
  EXPECT_THAT(error_in(aspens(R"("positions": [[0, 0], [1, 2, 3]])")), HasSubstr("positions[1]: expected [x, z]"));
  EXPECT_THAT(error_in(aspens(R"("positions": [{"x": 0}])")), HasSubstr(R"("z" is needed)"));
  EXPECT_THAT(error_in(aspens(R"("positions": [{"x": 0, "z": 0, "scale": 1, "height_m": 2}])")), HasSubstr("not both"));
  EXPECT_THAT(error_in(aspens(R"("prototype": 2)")), HasSubstr("from 0 to 1"));
  EXPECT_THAT(error_in(aspens(R"("habitat": {})")), HasSubstr(R"(an "ecology")"));
  EXPECT_THAT(error_in(aspens(R"("count": 900)", R"("terrain": {"size_m": 10}, "ecology": {},)")),
              HasSubstr("test: ecology: there is no room for 900 trees"));
}

}  // namespace
}  // namespace forestlod
