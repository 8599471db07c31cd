// Fades, the two cullers and statistics.

#include <fmt/format.h>

#include "core/experiment/statistics.hpp"
#include "core/image/flip.hpp"
#include "tests/techniques/cells_impostors_fixtures.hpp"

namespace forestlod::cells_impostors {
namespace {

double statistic(Rig& rig, std::string_view wanted) {
  const Statistics all = rig.renderer().statistics();
  const auto found = std::ranges::find(all, wanted, &Statistic::name);
  return found == all.end() ? -1 : found->value;
}

/// Its parameter is the setting `culling`.
class CellsImpostorsCulling : public testing::TestWithParam<std::string_view> {
 protected:
  static std::string settings() { return fmt::format(R"({{"impostor_size_px": 32, "culling": "{}"}})", GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(Both, CellsImpostorsCulling, testing::Values("cpu", "gpu"),
                         [](const auto& test) { return std::string(test.param); });

TEST_P(CellsImpostorsCulling, FadesThatInterruptAndReverseShadeEachPixelOnce) {
  const Scene scene = wall();
  Rig rig(scene, name, settings());
  // The middle of the wall fills this view.
  const View probe{{{0, 6, 60}, {0, 6, 0}, 5}, {32, 32}};
  View view{.size_px = {1920, 1080}};
  std::set<std::set<int>> seen;
  for (const auto& [distance_m, ticks] : {std::pair{50.F, 1}, {150, 5}, {300, 14}, {150, 3}, {900, 22}, {50, 18}}) {
    view.camera = {{0, 6, distance_m}, {0, 6, 0}};
    for (int tick = 0; tick < ticks; ++tick) {
      rig.renderer().update(view);
      view.cut = false;
      view.time_s += 1.0 / 30;
      const Image8 survey = rig.renderer().draw(probe, Capture::survey).image;
      ASSERT_EQ(total(cover_of(survey).leaf), 32 * 32) << view.time_s;
      seen.insert(levels_in(survey));
      // Cards overlap in one plane, but two impostors can only pass twice if their dithers do.
      if (*levels_in(survey).begin() >= 2) {
        EXPECT_EQ(rig.renderer().draw(probe, Capture::counts).fragments_shaded, 32 * 32);
      }
    }
  }
  for (const std::set<int>& pair : {std::set{0, 1}, {1, 2}, {2, 3}, {0, 3}}) EXPECT_TRUE(seen.contains(pair));
  EXPECT_EQ(levels_in(rig.renderer().draw(probe, Capture::survey).image), std::set{0});
}

TEST_P(CellsImpostorsCulling, AFadeEndsUnderAStillCameraInTheShadowsToo) {
  const Scene scene = aspen();
  Rig rig(scene, name, settings(), {.shadows = true});
  const Environment sunny{.shadows = true, .shadow_cascades = 1, .shadow_map_px = 128};
  View view{.camera = camera_for_height(scene, 200, size), .size_px = size, .environment = sunny};
  rig.renderer().update(view);
  view.camera = camera_for_height(scene, 100, size);
  view.cut = false;
  for (int tick = 1; tick <= 18; ++tick) {
    view.time_s = tick / 30.0;
    rig.renderer().update(view);
    if (tick < 17) continue;
    // 0.6 s is 18 ticks. An impostor is two triangles.
    const Captured counts = rig.renderer().draw(view, Capture::counts);
    EXPECT_EQ(counts.shadow_triangles == 2, tick == 18);
    EXPECT_EQ(counts.triangles == 2, tick == 18);
    EXPECT_EQ(statistic(rig, "trees_fading"), tick == 18 ? 0 : 1);
  }
}

TEST_P(CellsImpostorsCulling, CountsTheTreesOfEachLevelThatAreInView) {
  Scene scene = aspen();
  Stand& stand = scene.stands.front();
  Tree tree = stand.trees.front();
  tree.scale = 15 / stand.bounds.height_m();
  stand.trees.clear();
  // One is behind the camera, and 70,000 are far off.
  std::vector<float> distances_m{-200, 20, 50, 60, 100, 110, 120, 200};
  for (int far = 0; far < 70'000; ++far) distances_m.push_back(2000 + static_cast<float>(far) / 10);
  for (const float distance_m : distances_m) stand.trees.emplace_back(tree).position.z = -distance_m;
  Rig rig(scene, name, settings());
  const Camera camera{{0, 7, 0}, {0, 7, -1}};
  rig.renderer().update({camera, {1920, 1080}});
  rig.renderer().draw({camera, {32, 32}}, Capture::none);
  EXPECT_EQ(statistic(rig, "trees"), 70'008);
  for (const auto& [level, count] :
       {std::pair{"level_0", 1}, {"level_1", 2}, {"level_2", 3}, {"near_impostor", 1}, {"far_impostor", 70'000}}) {
    EXPECT_EQ(statistic(rig, std::string("instances_") + level), count) << level;
  }
}

TEST(CellsImpostors, CullingOnTheCpuAndOnTheGpuGiveTheSamePicture) {
  const Scene scene =
      scene_from_json(R"({"environment": {"shadows": true, "shadow_cascades": 2, "shadow_map_px": 256, "wind_m_s": 9},
      "trees": [{"species": "aspen", "count": 40, "prototypes": 2}, {"species": "pine", "count": 30, "prototypes": 1}]})");
  Rig cpu(scene, name, R"({"impostor_size_px": 32})");
  Rig gpu(scene, name, R"({"impostor_size_px": 32, "culling": "gpu"})");
  const Flight flight = flight_along(PathShape::walk, scene, {160, 120}, {}, 3);
  double fading = 0;
  for (const int tick : flight.measured) {
    const View view = flight.view(tick);
    for (Rig* rig : {&cpu, &gpu}) rig->renderer().update(view);
    if (tick % 30 != 0) continue;
    EXPECT_LT(
        mean_flip(cpu.renderer().draw(view, Capture::picture).image, gpu.renderer().draw(view, Capture::picture).image),
        0.002)
        << tick;
    fading += statistic(gpu, "trees_fading");
  }
  EXPECT_GT(fading, 3);
}

TEST(CellsImpostors, AStillCameraRebuildsNoTable) {
  const Scene scene = scene_from_json(
      R"({"environment": {"wind_m_s": 9}, "trees": [{"species": "aspen", "count": 900, "prototypes": 1}]})");
  Rig rig(scene, name, R"({"impostor_size_px": 16})");
  View view = flight_along(PathShape::walk, scene, {640, 360}, 1).view(0);
  rig.renderer().update(view);
  EXPECT_EQ(statistic(rig, "tables_rebuilt"), statistic(rig, "cells"));
  view.cut = false;
  view.camera.eye.z -= 15;
  for (int tick = 1; tick < 40; ++tick) {
    view.time_s = tick / 30.0;
    rig.renderer().update(view);
    EXPECT_EQ(statistic(rig, "tables_rebuilt") > 0, tick <= 18) << tick;
  }
}

TEST(SlowCellsImpostors, FadesCutTheLargestPopToAThird) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "birch"}]})");
  const Flight flight = flight_along(PathShape::dolly, scene, {240, 360}, {});
  const TempFolder cache;
  Reference reference(scene, Cache(cache.path()));
  const auto largest_pop = [&](std::string_view settings) {
    const Measured measured = measure_flight(Rig(scene, name, settings).renderer(), reference, flight);
    return summarise(column(measured.frames, &FrameResult::pop)).value().max;
  };
  EXPECT_LT(largest_pop("{}"), largest_pop(R"({"fade_time_s": 0})") / 3);
}

}  // namespace
}  // namespace forestlod::cells_impostors
