#include <gtest/gtest.h>

#include "core/experiment/image_measures.hpp"
#include "core/image/flip.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 size{128, 96};
constexpr std::array both_apis{R"({"api": "gl"})", R"({"api": "vulkan"})"};
constexpr AntiAliasing msaa{Aa::msaa};
constexpr AntiAliasing msaa_alone{Aa::msaa, false};
constexpr AntiAliasing taa{Aa::taa};

const Scene& birch() {
  static const Scene scene = scene_from_json(R"({"trees": [{"species": "birch"}]})");
  return scene;
}

/// The camera steps sideways by `step_m` a tick. The last tick is measured.
Flight sidestep(const Scene& scene, int ticks, float step_m, AntiAliasing aa) {
  std::vector<Moment> moments;
  for (int tick = 0; tick < ticks; ++tick) {
    Camera camera = camera_for_height(scene, 80, size);
    camera.eye.x += step_m * static_cast<float>(tick);
    camera.target.x += step_m * static_cast<float>(tick);
    moments.push_back({camera, scene.environment});
  }
  return {moments, size, {ticks - 1}, aa};
}

Image8 last_picture(Rig& rig, const Flight& flight) {
  return rig.show(Pilot(rig.renderer(), flight).approach(flight.measured.back())).image;
}

TEST(AntiAliasing, LowersTheErrorOfFullAndKeepsItsCoverage) {
  Rig rig(birch(), "full");
  const auto measure = [&](AntiAliasing aa) { return rig.measure(sidestep(birch(), 1, 0, aa)).front(); };
  const FrameResult plain = measure({});
  const FrameResult edges = measure(msaa_alone);
  const FrameResult covered = measure(msaa);
  const FrameResult temporal = measure(taa);
  EXPECT_LT(*edges.flip, *plain.flip);
  EXPECT_LT(*covered.flip, *edges.flip);
  EXPECT_LT(*covered.flip, *plain.flip * 0.85);
  EXPECT_LT(*temporal.flip, *plain.flip * 0.85);
  for (const FrameResult& frame : {edges, covered, temporal}) {
    EXPECT_NEAR(*frame.coverage, *plain.coverage, 0.06);
    EXPECT_EQ(frame.triangles, plain.triangles);
  }
}

TEST(Msaa, CountsAFragmentOnceAndCoverageByItsSamples) {
  // 20.5 pixels square, so its edges cut pixels at a quarter.
  const Scene scene = scene_of_one(square_leaves({{0, 5, 0}}, 2.05F));
  const Camera camera{{0, 5, Camera().focal_px(size.y) / 10}, {0, 5, 0}};
  for (const char* api : both_apis) {
    const FrameResult frame = Rig(scene, "full", api).measure({{{camera}}, size, {0}, msaa}).front();
    EXPECT_NEAR(*frame.coverage, 1, 0.01);
    EXPECT_NEAR(*frame.fragments_shaded, 20.5 * 20.5, 2);
    // The whole pixels, half of the cut ones, and the diagonal again.
    EXPECT_NEAR(*frame.fragments, 400 + 80 + 20, 5);
  }
}

TEST(AlphaToCoverage, SmoothsACutOutsEdgeWithinOnePixel) {
  Prototype card = square_leaves({{0, 5, 0}}, 8);
  Image8 ramp(2, 1, {0, 255, 0, 0});
  ramp.at(0, 0).a = 255;
  card.materials[0] = {"half", {{ramp}, Encoding::srgb, Wrap::clamp}, Tissue::leaf, true};
  const Scene scene = scene_of_one(card);
  // Alpha falls over 40 pixels, and passes a half a quarter of the way into pixel 64.
  View view{{{-0.025F, 5, Camera().focal_px(size.y) / 10}, {-0.025F, 5, 0}}, size};
  for (const char* api : both_apis) {
    Rig rig(scene, "full", api);
    for (const auto& [aa, share] : {std::pair(msaa, 0.25), {msaa_alone, 0.0}}) {
      view.aa = aa;
      const Image<float> leaf = cover_of(rig.show(view, Capture::survey).image).leaf;
      EXPECT_EQ(leaf.at(63, 40), 1);
      EXPECT_NEAR(leaf.at(64, 40), share, 0.01);
      EXPECT_EQ(leaf.at(65, 40), 0);
    }
  }
}

TEST(AlphaToCoverage, TakesThePlaceOfTheDepthPrepass) {
  Rig rig(birch(), "cells_impostors", R"({"depth_prepass": true})");
  const auto triangles = [&](AntiAliasing aa) {
    return rig.show({.camera = camera_for_height(birch(), 500, size), .size_px = size, .aa = aa}, Capture::counts)
        .triangles;
  };
  EXPECT_EQ(triangles(msaa_alone), triangles({}));
  EXPECT_LT(triangles(msaa), triangles({}));
}

TEST(Taa, DrawsTheSameTwiceAndForgetsAtACut) {
  const Flight flight = sidestep(birch(), 3, 0.1F, taa);
  for (const char* api : both_apis) {
    Rig rig(birch(), "full", api);
    const Image8 fresh = rig.show(flight.view(0)).image;
    const Image8 second = rig.show(flight.view(1)).image;
    const Image8 ahead = rig.renderer().draw(flight.view(2), Capture::picture).image;
    EXPECT_EQ(rig.renderer().draw(flight.view(1), Capture::picture).image.pixels, second.pixels);
    // With no levels to change, a tick is the same before its update and after: it has no pop.
    EXPECT_EQ(rig.show(flight.view(2)).image.pixels, ahead.pixels);
    EXPECT_EQ(rig.show(flight.view(0)).image.pixels, fresh.pixels);
  }
}

TEST(Taa, FollowsAMovingCamera) {
  // Half a pixel a tick: unreprojected history would trail by four.
  const float step_m = birch().stands[0].bounds.height_m() / 160;
  Rig rig(birch(), "full");
  const FrameResult moving = rig.measure(sidestep(birch(), 20, step_m, taa)).front();
  EXPECT_LT(*moving.flip, *rig.measure(sidestep(birch(), 20, step_m, {})).front().flip * 0.85);
  EXPECT_EQ(moving.pop, 0);
}

TEST(Taa, SettlesAlikeHoweverFewTicksAreMeasured) {
  Rig rig(birch(), "full");
  Flight flight = sidestep(birch(), 18, 0.02F, taa);
  const double alone = rig.measure(flight).back().flip.value();
  flight.measured = {0, 17};
  EXPECT_NEAR(rig.measure(flight).back().flip.value(), alone, 0.003);
}

class FullWithEverythingOn : public testing::TestWithParam<AntiAliasing> {};

TEST_P(FullWithEverythingOn, AgreesOnBothApis) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "birch", "count": 2, "prototypes": 1}], "environment":
      {"shadows": true, "shadow_map_px": 256, "shadow_distance_m": 150, "shadow_cascades": 2, "time_of_day_h": 7.5,
       "fog_per_km": 4, "wind_m_s": 9, "autumn": 0.7, "drop": 0.2, "spring": 0.1}})");
  const Flight flight = sidestep(scene, 3, 0.1F, GetParam());
  Rig gl(scene, "full", both_apis[0]);
  Rig vulkan(scene, "full", both_apis[1]);
  const Image8 on_gl = last_picture(gl, flight);
  const Image8 on_vulkan = last_picture(vulkan, flight);
  const Captured counts = gl.show(flight.view(2), Capture::counts);
  const Mask mask = near_trees(cover_of(counts.image));
  EXPECT_LT(change_flip(on_gl, on_vulkan, mask).value(), 0.01);
  EXPECT_EQ(vulkan.show(flight.view(2), Capture::counts).shadow_triangles, counts.shadow_triangles);
}

INSTANTIATE_TEST_SUITE_P(Aa, FullWithEverythingOn, testing::Values(AntiAliasing(), msaa, msaa_alone, taa));

}  // namespace
}  // namespace forestlod
