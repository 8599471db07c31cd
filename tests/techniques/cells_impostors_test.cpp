// The chain of levels, and where each ends.

#include <nlohmann/json.hpp>

#include "core/tree/species/species.hpp"
#include "techniques/cells_impostors/mesh_levels.hpp"
#include "tests/support/sample_trees.hpp"
#include "tests/techniques/cells_impostors_fixtures.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod::cells_impostors {
namespace {

void expect_budgets_met(const Scene& scene, std::vector<size_t> budgets, Reduction reduction = {}) {
  const std::vector<MeshLevel> levels = reduce_tree(scene.stands.front(), reduction);
  ASSERT_EQ(levels.size(), budgets.size());
  for (size_t level = 0; level < levels.size(); ++level) {
    EXPECT_LE(levels[level].triangles(), budgets[level]);
    EXPECT_GT(levels[level].triangles(), budgets[level] * 9 / 10);
  }
}

TEST(CellsImpostors, ASpeciesSetsItsOwnBudgetsAndDistances) {
  const Scene scene = scene_from_json(
      R"({"trees": [{"species": {"preset": "aspen", "lods": {"far_triangles": 300, "distance_scale": 8}}}]})");
  // At 25 pixels the preset is an impostor. With these distances it is in its last mesh level, from 40 down to 19.
  const View view{camera_for_height(scene, 25, {64, 64}), {64, 64}};
  const uint64_t triangles = Rig(scene, "cells_impostors").show(view, Capture::counts).triangles;
  EXPECT_LE(triangles, 300);
  EXPECT_GT(triangles, 200);
}

TEST(CellsImpostors, LevelsMeetTheirBudgets) {
  expect_budgets_met(aspen(), {5000, 1600});
  expect_budgets_met(aspen(), {5000, 1600}, {LeafReduction::enlarged, true});
  expect_budgets_met(wall(), {1600});
  expect_budgets_met(scene_of_one(square_leaves({{0, 1, 0}}, 1)), {});
  expect_budgets_met(scene_from_json(R"({"trees": [{"species": "aspen", "grade": "film"}]})"), {16'000, 5000, 1600});
}

TEST(CellsImpostors, RefusesDistancesOutOfOrder) {
  const std::string error = input_error_of([] { Rig(wall(), name, R"({"lod_distances_m": [70, 35, 150]})"); });
  EXPECT_NE(error.find("lod_distances_m"), std::string::npos) << error;
  EXPECT_NE(error.find("ascending"), std::string::npos) << error;
}

TEST(CellsImpostors, SwitchesAtThePublishedDistances) {
  Scene scene = aspen();
  Stand& stand = scene.stands.front();
  stand.trees.front().scale = 15 / stand.bounds.height_m();
  const glm::vec3 centre = stand.sphere_of(stand.trees.front()).centre;
  Rig rig(scene, name, R"({"impostor_size_px": 32})");
  for (int level = 0; const float switch_m : {35.F, 70.F, 150.F, 300.F}) {
    for (const float share : {0.99F, 1.01F}) {
      rig.renderer().update({{centre + glm::vec3(0, 0, switch_m * share), centre}, {1920, 1080}});
      const Image8 survey = rig.renderer().draw({looking_from(scene, 0, 0), size}, Capture::survey).image;
      EXPECT_EQ(levels_in(survey), std::set{share < 1 ? level : ++level}) << switch_m;
    }
  }
}

void expect_every_level_keeps_the_size(std::string_view settings) {
  SCOPED_TRACE(settings);
  const Scene scene = aspen();
  Rig rig(scene, name, settings);
  View near{looking_from(scene, 30, 0, 12), {200, 400}};
  const auto extent_at = [&](float height_px) {
    rig.renderer().update({camera_for_height(scene, height_px, {1920, 1080}), {1920, 1080}});
    Cover sum = cover_of(rig.renderer().draw(near, Capture::survey).image);
    Box box;
    for (int y = 0; y < sum.leaf.height; ++y) {
      for (int x = 0; x < sum.leaf.width; ++x) {
        if (sum.leaf.at(x, y) + sum.wood.at(x, y) > 0) box.add(glm::vec3(x, y, 0));
      }
    }
    return box.size();
  };
  const glm::vec3 source = extent_at(1000);
  for (const float height_px : {450.F, 220.F, 100.F, 40.F}) {
    const glm::vec3 extent = extent_at(height_px);
    EXPECT_NEAR(extent.x / source.x, 1, 0.05) << height_px;
    EXPECT_NEAR(extent.y / source.y, 1, 0.05) << height_px;
  }
}

TEST(CellsImpostors, EveryLevelKeepsTheTreesHeightAndWidth) {
  for (const char* settings : {"{}", R"({"leaves": "enlarged"})", R"({"crossed_cards": true})"})
    expect_every_level_keeps_the_size(settings);
}

TEST(CellsImpostors, EnlargedLeavesAndCrossedCardsKeepTheCrownsCover) {
  const Scene scene = aspen();
  for (const char* settings :
       {R"({"leaves": "enlarged", "impostor_size_px": 16})", R"({"crossed_cards": true, "impostor_size_px": 16})"}) {
    Rig rig(scene, name, settings);
    for (const int height_px : {400, 200}) {
      const glm::ivec2 frame(height_px / 2, height_px + 20);
      EXPECT_NEAR(*rig.measure(camera_for_height(scene, static_cast<float>(height_px), frame, 50), frame).coverage, 1,
                  0.15)
          << settings;
    }
  }
}

TEST(CellsImpostors, AFewEnlargedLeavesDoNotSwellADenseCrown) {
  SKIP_WITHOUT_SAMPLES();
  const Scene scene = scene_of_model(sample_file("trees/scopia_ficus_tree/ficusTree.obj"));
  Rig rig(scene, name, R"({"leaves": "enlarged", "impostor_size_px": 16, "impostor_views": 4, "lod_scale": 2})");
  EXPECT_NEAR(*rig.measure(camera_for_height(scene, 100, size), size).coverage, 1, 0.15);
}

TEST(CellsImpostors, ASpeciesCanAskForCrossedCards) {
  const Scene scene =
      scene_from_json(R"({"trees": [{"species": {"preset": "aspen", "lods": {"crossed_cards": true}}}]})");
  const Mesh cards = reduce_tree(scene.stands.front()).back().cards.mesh;
  ASSERT_GT(cards.triangles(), 100);
  for (size_t first = 0; first < cards.vertices.size(); first += 4) {
    const auto edge = [&](size_t corner) {
      return cards.vertices[first + corner].position - cards.vertices[first].position;
    };
    const float tilt = std::abs(glm::normalize(glm::cross(edge(1), edge(3))).y);
    ASSERT_TRUE(tilt < 1e-3 || tilt > 0.999) << "each stands upright or lies level";
  }
}

TEST(CellsImpostors, TheSourcesCapAndEndOfImpostorsAreSettings) {
  Scene scene = aspen();
  Stand& stand = scene.stands.front();
  stand.trees.front().scale = 15 / stand.bounds.height_m();
  const glm::vec3 centre = stand.sphere_of(stand.trees.front()).centre;
  Rig fair(scene, name, R"({"impostor_size_px": 16})");
  Rig limited(scene, name, R"({"impostor_size_px": 16, "cap_distances": true, "impostor_end_m": 1500})");
  const auto levels_at = [&](Rig& rig, float distance_m, int lines) {
    rig.renderer().update({{centre + glm::vec3(0, 0, distance_m), centre}, {lines, lines}});
    return levels_in(rig.renderer().draw({looking_from(scene, 0, 0), size}, Capture::survey).image);
  };
  EXPECT_EQ(levels_at(fair, 40, 2160), std::set{0});
  EXPECT_EQ(levels_at(limited, 40, 2160), std::set{1});
  // A sixth of the lines brings the switches in to a sixth.
  EXPECT_EQ(levels_at(limited, 6, 180), std::set{1});
  EXPECT_EQ(levels_at(limited, 1490, 1080), std::set{4});
  EXPECT_TRUE(levels_at(limited, 1510, 1080).empty());
  EXPECT_EQ(levels_at(fair, 90'000, 1080), std::set{4});
  Rig no_impostors(scene, name, R"({"impostor_size_px": 16, "impostor_end_m": 50})");
  EXPECT_EQ(levels_at(no_impostors, 49, 1080), std::set{1});
  EXPECT_TRUE(levels_at(no_impostors, 51, 1080).empty());
}

class SlowCellsImpostorsDolly : public testing::TestWithParam<std::string_view> {};

TEST_P(SlowCellsImpostorsDolly, CoverageHoldsInBothGrades) {
  for (const char* grade : {"game", "film"}) {
    SCOPED_TRACE(grade);
    expect_coverage_holds(scene_from_json(Json{{"trees", {{{"species", GetParam()}, {"grade", grade}}}}}.dump()), name);
  }
}

INSTANTIATE_TEST_SUITE_P(Presets, SlowCellsImpostorsDolly, testing::ValuesIn(preset_names()),
                         [](const auto& test) { return std::string(test.param); });

TEST(SlowCellsImpostors, EachSampleTreeMeetsItsBudgetsAndHoldsItsCoverage) {
  SKIP_WITHOUT_SAMPLES();
  for (const char* file : sample_trees) {
    SCOPED_TRACE(file);
    const Scene scene = scene_of_model(sample_file(std::string("trees/") + file));
    const std::vector<MeshLevel> levels = reduce_tree(scene.stands.front());
    const std::array<size_t, 3> budgets = budgets_of(scene.stands.front().prototype);
    for (size_t level = 0; level < levels.size(); ++level)
      EXPECT_LE(levels[level].triangles(), budgets.at(3 - levels.size() + level));
    if (!scene.stands.front().prototype.leaves.empty()) expect_coverage_holds(scene, name);
  }
}

}  // namespace
}  // namespace forestlod::cells_impostors
