// What every technique built on vk::TraversingDrawer must do.

#include <nlohmann/json.hpp>

#include "core/image/flip.hpp"
#include "core/vk/traversal_data.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 odd_size{333, 187};

Json defaults_of(std::string_view technique) {
  const Registry registry = built_in_techniques();
  return params_to_json(std::ranges::find(registry, technique, &TechniqueInfo::name)->make()->params());
}

class Traversal : public testing::TestWithParam<std::string_view> {
 protected:
  static Rig rig(const Scene& scene, Json settings) {
    if (!settings.contains("raster") && has_setting("raster")) settings["raster"] = "vertex";
    return {scene, GetParam(), settings.dump()};
  }
  static bool has_setting(std::string_view name) { return defaults_of(GetParam()).contains(name); }
};

Scene thicket() {
  Scene scene = scene_from_json(R"({"trees": [{"species": "spruce"}]})");
  std::vector<Tree>& trees = scene.stands.front().trees;
  trees.clear();
  for (int tree = 0; tree < 15; ++tree) {
    trees.push_back(upright_tree(glm::vec3(glm::ivec3(tree % 3 - 1, 0, -tree / 3)) * 4.0F, static_cast<float>(tree)));
  }
  return scene;
}

/// It steps sideways, and jumps at `cut_tick`.
View view_at(const Scene& scene, int tick, int cut_tick) {
  const glm::vec3 eye(0.3F * static_cast<float>(tick), 4, tick < cut_tick ? 7 : -23);
  return {.camera = {eye, {0, 4, -8}},
          .size_px = odd_size,
          .time_s = tick / 30.0,
          .cut = tick == 0 || tick == cut_tick,
          .environment = scene.environment};
}

double differing_share(const Image8& a, const Image8& b) {
  double differing = 0;
  for (size_t pixel = 0; pixel < a.pixels.size(); ++pixel) differing += a.pixels[pixel] != b.pixels[pixel] ? 1 : 0;
  return differing / static_cast<double>(a.pixels.size());
}

TEST_P(Traversal, BothRasterPathsGiveTheSamePictureAndCounts) {
  if (!test_gpu().info().mesh_shaders) GTEST_SKIP() << "no mesh shaders";
  if (!has_setting("raster")) GTEST_SKIP() << "it has one path";
  Scene scene = thicket();
  scene.environment = {.shadows = true, .shadow_cascades = 1, .shadow_map_px = 256, .wind_m_s = 15};
  Rig mesh = rig(scene, {{"raster", "mesh"}});
  Rig vertex = rig(scene, {{"raster", "vertex"}});
  for (int tick = 0; tick < 2; ++tick) {
    const View view = view_at(scene, tick, 9);
    EXPECT_LT(mean_flip(mesh.show(view).image, vertex.show(view).image), 0.002);
    const Captured counts = mesh.renderer().draw(view, Capture::counts);
    const Captured others = vertex.renderer().draw(view, Capture::counts);
    EXPECT_EQ(counts.triangles, others.triangles);
    EXPECT_EQ(counts.shadow_triangles, others.shadow_triangles);
  }
}

TEST_P(Traversal, CullingChangesNoPixelAtAnOddSizeInAGaleOrAfterACut) {
  Scene scene = thicket();
  for (const float wind_m_s : {0.0F, 25.0F}) {
    scene.environment.wind_m_s = wind_m_s;
    Rig culled = rig(scene, {{"depth_prepass", wind_m_s > 0}});
    Rig whole = rig(scene, {{"frustum_culling", false}, {"occlusion_culling", false}});
    for (int tick = 0; tick < 5; ++tick) {
      // The second jump is not announced, so the last frame's depth is all wrong.
      View view = view_at(scene, tick, 3);
      view.cut &= tick == 0 || wind_m_s > 0;
      // Depth ties may go either way.
      EXPECT_LT(differing_share(culled.show(view).image, whole.show(view).image), 0.0005)
          << wind_m_s << " m/s, tick " << tick;
    }
  }
}

TEST_P(Traversal, WhatAWallHidesIsNotDrawnOnceAFrameHasSeenIt) {
  Scene scene = thicket();
  const Scene wall = scene_of_one(square_leaves({{0, 4, 14}}, 30));
  scene.stands.push_back(wall.stands.front());
  Rig walled = rig(scene, Json::object());
  for (const Aa method : {Aa::none, Aa::msaa}) {
    const auto view_of = [&](int tick) {
      View view = view_at(scene, tick, 9);
      view.camera.eye.z += 10;
      view.size_px = {61, 37};
      view.aa.method = method;
      return view;
    };
    const uint64_t wall_alone = rig(wall, Json::object()).show(view_of(1), Capture::counts).triangles;
    EXPECT_GT(walled.show(view_of(0), Capture::counts).triangles, wall_alone + 1000);
    const uint64_t culled = walled.show(view_of(1), Capture::counts).triangles;
    EXPECT_EQ(culled, wall_alone);
    EXPECT_EQ(walled.renderer().draw(view_of(1), Capture::counts).triangles, culled);
  }
}

TEST_P(Traversal, DetailFollowsALongMoveOrACutButNotASway) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen"}]})");
  Rig leashed = rig(scene, {{"occlusion_culling", false}});
  Rig prompt = rig(scene, {{"occlusion_culling", false}, {"hysteresis", 0}});
  const auto triangles_at = [](Rig& own, float distance_m, bool cut) {
    const View view{.camera = {{0, 6, distance_m}, {0, 6, 0}}, .size_px = odd_size, .cut = cut};
    return own.show(view, Capture::counts).triangles;
  };
  const auto at_rest = [&](float distance_m) { return triangles_at(prompt, distance_m, false); };
  int steps = 0;
  for (int stop = 0; stop < 15; ++stop) {
    const float distance_m = 30 * std::pow(1.085F, static_cast<float>(stop));
    const uint64_t before = triangles_at(leashed, distance_m, true);
    EXPECT_EQ(before, at_rest(distance_m));
    EXPECT_EQ(triangles_at(leashed, 1.02F * distance_m, false), before) << distance_m;
    steps += at_rest(1.02F * distance_m) != before ? 1 : 0;
  }
  EXPECT_GT(steps, 0);
  const uint64_t followed = triangles_at(leashed, 40, false);
  EXPECT_GT(followed, at_rest(55));
  EXPECT_LT(followed, at_rest(30));
}

TEST_P(Traversal, NothingIsDroppedPastTheWorkgroupsOfOneAxis) {
  Scene scene = scene_of_one(square_leaves({{0, 1, 0}}, 1));
  constexpr int side = 260;
  static_assert(side * side > 65'535);
  scene.stands[0].trees.clear();
  for (int tree = 0; tree < side * side; ++tree) {
    scene.stands[0].trees.push_back(upright_tree(glm::vec3(glm::ivec3(tree % side - side / 2, 0, -tree / side))));
  }
  for (const std::string_view raster : {"vertex", "mesh"}) {
    if (raster == "mesh" && !test_gpu().info().mesh_shaders) continue;
    if (raster == "mesh" && !has_setting("raster")) continue;
    Rig many = rig(scene, has_setting("raster") ? Json{{"raster", raster}} : Json{{"merge_trees", false}});
    const size_t before = many.renderer().ledger().held().working;
    EXPECT_EQ(many.show({{{0, 100, 500}, {0, 0, -130}}, {64, 64}}, Capture::counts).triangles, 2 * side * side)
        << raster;
    EXPECT_GE(many.renderer().ledger().held().working - before, (side * side - glsl::group_size) * sizeof(glsl::Item));
  }
}

std::vector<std::string_view> traversing_names() {
  std::vector<std::string_view> names;
  for (const TechniqueInfo& technique : built_in_techniques()) {
    if (defaults_of(technique.name).contains("occlusion_culling")) names.push_back(technique.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Registry, Traversal, testing::ValuesIn(traversing_names()),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace forestlod
