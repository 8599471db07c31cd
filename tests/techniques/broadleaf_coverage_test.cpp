#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/tree/species/species.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sample_trees.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

/// Round the tree at three heights above it, as near as fills the frame and as far as makes it 32 pixels high.
void expect_coverage_holds_from_above(const Scene& scene, double band) {
  Rig rig(scene, "broadleaf");
  const Box box = scene.stands.front().bounds.box;
  for (const float height_px : {200.0F, 70.0F, 32.0F}) {
    const glm::ivec2 size(static_cast<int>(1.2F * height_px * glm::length(box.size()) / box.high.y));
    const float distance_m = box.high.y * Camera().focal_px(360) / height_px;
    const float fov_deg = glm::degrees(2 * std::atan(static_cast<float>(size.y) / 2 / Camera().focal_px(360)));
    for (const float elevation_deg : {20.0F, 50.0F, 85.0F}) {
      Flight orbit{.size_px = size};
      const int frames = height_px > 100 ? 1 : 6;
      for (int frame = 0; frame < frames; ++frame) {
        const glm::vec2 angles = glm::radians(glm::vec2(55 * frame + 10, elevation_deg));
        const glm::vec3 outward(std::sin(angles.x) * std::cos(angles.y), std::sin(angles.y),
                                std::cos(angles.x) * std::cos(angles.y));
        orbit.moments.push_back({{box.centre() + outward * distance_m, box.centre(), fov_deg}, scene.environment});
        orbit.measured.push_back(frame);
      }
      glm::dvec2 pool(0);
      for (const FrameResult& frame : rig.measure(orbit))
        pool += glm::dvec2(*frame.coverage, 1) * *frame.reference_leaf_px;
      EXPECT_NEAR(pool.x / pool.y, 1, band) << height_px << " px, from " << elevation_deg << " degrees";
    }
  }
}

void expect_both_hold(const Scene& scene) {
  if (!test_gpu().info().mesh_shaders) GTEST_SKIP() << "no mesh shaders";
  const double band = scene.stands.front().prototype.leaves.size() < 200 ? 0.2 : 0.1;
  testing::Test::RecordProperty(
      "dolly",
      fmt::format("{:.2f}",
                  fmt::join(expect_coverage_holds(scene, "broadleaf", band, "{}", std::max(band, 0.12)), " ")));
  expect_coverage_holds_from_above(scene, band);
}

TEST(SlowBroadleaf, CoverageHoldsAsHangingLeavesFall) {
  for (const char* species : {"birch", "willow"}) {
    SCOPED_TRACE(species);
    const Json scene{{"environment", {{"drop", 0.8}}}, {"trees", {{{"species", species}}}}};
    expect_coverage_holds(scene_from_json(scene.dump()), "broadleaf", 0.15, R"({"raster": "vertex"})");
  }
}

class SlowBroadleafSpecies : public testing::TestWithParam<std::string_view> {};
class SlowBroadleafSamples : public testing::TestWithParam<const char*> {};

TEST_P(SlowBroadleafSpecies, CoverageHoldsInTheFilmGrade) {
  expect_both_hold(scene_from_json(Json{{"trees", {{{"species", GetParam()}, {"grade", "film"}}}}}.dump()));
}

TEST_P(SlowBroadleafSamples, CoverageHolds) {
  SKIP_WITHOUT_SAMPLES();
  const Scene scene = scene_of_model(sample_file(std::string("trees/") + GetParam()));
  if (scene.stands.front().prototype.leaves.empty()) GTEST_SKIP() << "it has no leaves";
  expect_both_hold(scene);
}

INSTANTIATE_TEST_SUITE_P(Presets, SlowBroadleafSpecies, testing::ValuesIn(preset_names()),
                         [](const auto& test) { return std::string(test.param); });
INSTANTIATE_TEST_SUITE_P(Files, SlowBroadleafSamples, testing::ValuesIn(sample_trees));

}  // namespace
}  // namespace forestlod
