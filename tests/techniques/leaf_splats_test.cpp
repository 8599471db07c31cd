#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/experiment/image_measures.hpp"
#include "core/image/flip.hpp"
#include "core/tree/species/species.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sample_trees.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

double statistic(Rig& rig, std::string_view name) {
  const Statistics all = rig.renderer().statistics();
  return std::ranges::find(all, name, &Statistic::name)->value;
}

TEST(LeafSplats, ASquareLeafCoversItsProjectionOnTheAxisAndInTheCorner) {
  const Scene scene = scene_of_one(square_leaves({{0, 1, 0}}, 1));
  Rig rig(scene, "leaf_splats", R"({"splat_px": 2})");
  for (const float distance_m : {10.0F, 25.0F, 60.0F}) {
    for (const glm::vec3 aside : {glm::vec3(0), glm::vec3(0.8F, 0.4F, 0)}) {
      // It lies parallel to the screen, so it covers the same wherever it is.
      const glm::vec3 middle = glm::vec3(0, 1, 0) + aside * distance_m;
      const View view{{middle + glm::vec3(0, 0, distance_m), middle, 60}, {256, 144}};
      rig.renderer().update(view);
      const double edge_px = view.focal_px() / distance_m;
      EXPECT_NEAR(total(mean_cover_drawn(rig, view, 16).leaf) / (edge_px * edge_px), 1, 0.1)
          << distance_m << " m, " << aside.x;
      EXPECT_EQ(statistic(rig, "clusters"), 0);
    }
  }
}

TEST(LeafSplats, WithTheFinestSettingItDrawsWhatFullDoes) {
  Scene scene = scene_from_json(R"({"trees": [{"species": "bush"}]})");
  scene.environment = {.wind_m_s = 8, .autumn = 0.7F, .drop = 0.2F, .spring = 0.5F};
  const View view{.camera = camera_for_height(scene, 200, {200, 200}),
                  .size_px = {200, 200},
                  .time_s = 2,
                  .environment = scene.environment};
  EXPECT_LT(
      mean_flip(
          Rig(scene, "full").show(view).image,
          Rig(scene, "leaf_splats", R"({"splat_px": 0.1, "leaf_splats": 1, "wood_tolerance": 0})").show(view).image),
      0.02);
}

TEST(SlowLeafSplats, MergedTreesCoverWhatTheReferencesDoAndCostNothingEach) {
  Scene scene = scene_from_json(
      R"({"trees": [{"species": "aspen", "count": 20000, "prototypes": 1}, {"species": "pine", "count": 20000, "prototypes": 1}]})");
  Rig rig(scene, "leaf_splats", "{}", {.seasons = true});
  for (const float drop : {0.0F, 1.0F}) {
    for (const glm::vec3 eye : {glm::vec3(0, 2500, 1), glm::vec3(0, 500, 2000)}) {
      SCOPED_TRACE(fmt::format("drop {}, {} m up", drop, eye.y));
      const Flight flight{{{Camera{eye, glm::vec3(0)}, Environment{.drop = drop}}}, {160, 120}, {0}};
      const FrameResult frame = rig.measure(flight).front();
      EXPECT_NEAR(*frame.coverage, 1, 0.2);
      EXPECT_LT(*frame.flip, 0.2);
      EXPECT_LT(statistic(rig, "trees_visited"), 400);
    }
  }
}

TEST(SlowLeafSplats, FourSamplesLowerItsErrorAndKeepItsCoverage) {
  const Scene scene = tested_tree();
  Rig rig(scene, "leaf_splats");
  Flight flight{{{camera_for_height(scene, 100, {120, 120}), Environment()}}, {120, 120}, {0}};
  const FrameResult one = rig.measure(flight).front();
  flight.aa.method = Aa::msaa;
  const FrameResult four = rig.measure(flight).front();
  EXPECT_LT(*four.flip, 0.95 * *one.flip);
  EXPECT_NEAR(*four.coverage, *one.coverage, 0.02);
}

class SlowLeafSplatsSpecies : public testing::TestWithParam<std::string_view> {};
class SlowLeafSplatsSamples : public testing::TestWithParam<const char*> {};

TEST_P(SlowLeafSplatsSpecies, CoverageHoldsInBothGrades) {
  for (const char* grade : {"game", "film"}) {
    SCOPED_TRACE(grade);
    const Scene scene = scene_from_json(Json{{"trees", {{{"species", GetParam()}, {"grade", grade}}}}}.dump());
    RecordProperty(grade, fmt::format("{:.3f}", fmt::join(expect_coverage_holds(scene, "leaf_splats", 0.1), " ")));
  }
}

TEST_P(SlowLeafSplatsSamples, IsNearFullInAWindyAutumnSun) {
  SKIP_WITHOUT_SAMPLES();
  Scene scene = scene_of_model(sample_file(std::string("trees/") + GetParam()));
  scene.environment = {.shadows = true, .shadow_map_px = 512, .wind_m_s = 10, .autumn = 0.6F, .drop = 0.3F};
  Rig rig(scene, "leaf_splats");
  Rig whole(scene, "full");
  for (const float height_px : {160.0F, 40.0F}) {
    const Flight flight{{{camera_for_height(scene, height_px, {240, 180}), scene.environment}}, {240, 180}, {0}};
    const FrameResult frame = rig.measure(flight).front();
    EXPECT_NEAR(frame.coverage.value_or(frame.wood_coverage.value_or(0)), 1, 0.15) << height_px;
    EXPECT_LT(*frame.flip, *whole.measure(flight).front().flip + 0.05) << height_px;
  }
}

INSTANTIATE_TEST_SUITE_P(Presets, SlowLeafSplatsSpecies, testing::ValuesIn(preset_names()),
                         [](const auto& test) { return std::string(test.param); });
INSTANTIATE_TEST_SUITE_P(Files, SlowLeafSplatsSamples, testing::ValuesIn(sample_trees));

}  // namespace
}  // namespace forestlod
