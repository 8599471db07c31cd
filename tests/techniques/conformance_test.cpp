// What every technique must do. Registering a technique is enough to run these on it.

#include "tests/techniques/conformance.hpp"

#include <nlohmann/json.hpp>

#include "core/experiment/experiment.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/image/flip.hpp"
#include "core/image/mipmaps.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 size{213, 120};
constexpr double same_picture = 0.002;

View view_at_height(const Scene& scene, float height_px) { return {camera_for_height(scene, height_px, size), size}; }

double tree_pixels(const Image8& survey) {
  const Cover cover = cover_of(survey);
  return total(cover.leaf) + total(cover.wood);
}

/// Of the pixels that hold trees, less the outermost 1% on each side.
glm::vec2 silhouette_size(const Cover& cover) {
  glm::vec2 extent{};
  for (const int axis : {0, 1}) {
    std::vector<double> sums(static_cast<size_t>(axis == 0 ? cover.leaf.width : cover.leaf.height));
    for (int y = 0; y < cover.leaf.height; ++y) {
      for (int x = 0; x < cover.leaf.width; ++x)
        sums[static_cast<size_t>(axis == 0 ? x : y)] += cover.leaf.at(x, y) + cover.wood.at(x, y);
    }
    const double all = total(cover.leaf) + total(cover.wood);
    for (double before = 0; const double sum : sums) {
      if (before + sum > 0.01 * all && before < 0.99 * all) ++extent[axis];
      before += sum;
    }
  }
  return extent;
}

TEST_P(Conformance, ItsSweepIsValidAndHoldsItsDefault) {
  const Series series = make_series(info(), {}, {}, true);
  EXPECT_EQ(std::ranges::count(series.variants, true, &Variant::is_default), 1);
  for (const Param& param : info().make()->params()) EXPECT_FALSE(param.help.empty()) << param.name;
}

TEST_P(Conformance, KeepsTheCrownAlongADolly) {
  const Scene scene = tested_tree();
  const std::vector<FrameResult> frames =
      Rig(scene, GetParam()).measure(flight_along(PathShape::dolly, scene, size, 4));
  for (const FrameResult& frame : frames) {
    EXPECT_NEAR(*frame.coverage, 1, 0.2) << "tick " << frame.tick;
    EXPECT_GT(*frame.leaves_kept, 0.75) << "tick " << frame.tick;
    EXPECT_LT(*frame.flip, 0.3) << "tick " << frame.tick;
    EXPECT_GE(*frame.fragments, *frame.fragments_shaded);
  }
  EXPECT_GT(*frames.front().wood_coverage, 0.5);
  if (!info().quality_setting.empty()) {
    EXPECT_LT(*frames.back().triangles, 0.05 * static_cast<double>(scene.triangle_count()));
  }
}

TEST_P(Conformance, KeepsABroadCrownFromAbove) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "oak"}]})");
  Rig rig(scene, GetParam());
  for (const float height_m : {40.0F, 90.0F}) {
    EXPECT_NEAR(*rig.measure({{0, height_m, 0}, {0, 0, 0}}, size).coverage, 1, 0.2) << height_m;
  }
}

TEST_P(Conformance, KeepsTheTreesSizeAtEveryDistance) {
  const Scene scene = tested_tree();
  Rig rig(scene, GetParam());
  // Each level is chosen from afar and then seen from near, where a pixel is a small part of the tree.
  const View near{view_at_height(scene, 110).camera, {200, 360}};
  const glm::vec2 expected = silhouette_size(Reference(scene, {}).frame(near).cover);
  for (const float height_px : {400.0F, 200.0F, 110.0F, 60.0F, 32.0F}) {
    rig.renderer().update({camera_for_height(scene, height_px, {480, 480}), {480, 480}});
    const glm::vec2 seen = silhouette_size(cover_of(rig.renderer().draw(near, Capture::survey).image));
    EXPECT_NEAR(seen.y / expected.y, 1, 0.05) << height_px;
    EXPECT_NEAR(seen.x / expected.x, 1, 0.05) << height_px;
  }
}

TEST_P(Conformance, GivesTheSameFrameTwiceAndFromASecondBuild) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen", "count": 5, "prototypes": 1}]})");
  const View view = flight_along(PathShape::dolly, scene, size, 1).view(60);
  Rig rig(scene, GetParam());
  const Captured counts = rig.show({view.camera, size}, Capture::counts);
  const Image8 picture = rig.renderer().draw(view, Capture::picture).image;
  ASSERT_GT(counts.triangles, 0);

  Rig second(scene, GetParam());
  second.renderer().update({view.camera, size});
  for (Renderer* renderer : {&rig.renderer(), &second.renderer()}) {
    const Captured again = renderer->draw(view, Capture::counts);
    EXPECT_EQ(again.triangles, counts.triangles);
    EXPECT_EQ(again.fragments.pixels, counts.fragments.pixels);
    EXPECT_LT(mean_flip(picture, renderer->draw(view, Capture::picture).image), same_picture);
  }
}

TEST_P(Conformance, LevelsFollowTheUpdateAndCullingFollowsTheDraw) {
  const Scene scene = tested_tree();
  Rig rig(scene, GetParam());
  const View near = view_at_height(scene, 100);
  const View far = view_at_height(scene, 16);
  const uint64_t near_triangles = rig.show(near, Capture::counts).triangles;
  const uint64_t far_triangles = rig.show(far, Capture::counts).triangles;
  EXPECT_EQ(rig.renderer().draw(near, Capture::counts).triangles, far_triangles);

  View away = near;
  away.camera.target = 2.0F * near.camera.eye - near.camera.target;
  EXPECT_EQ(rig.show(away, Capture::counts).triangles, 0);
  const Captured turned_back = rig.renderer().draw(near, Capture::counts);
  EXPECT_GT(tree_pixels(turned_back.image), 500);
  EXPECT_NEAR(static_cast<double>(turned_back.triangles) / static_cast<double>(near_triangles), 1, 0.1);
}

TEST_P(Conformance, AFrozenViewDrawsWhatTheUpdatedViewKept) {
  const Scene scene = scene_from_json(R"({"trees": [{"species": "aspen", "count": 12, "prototypes": 1}]})");
  Rig rig(scene, GetParam());
  const Flight flight = Flight::along({{{{0, 5, 0}, {10, 5, 0}}}}, {64, 48}, 1);
  const View view = Pilot(rig.renderer(), flight).approach(0);
  const uint64_t kept = rig.show(view, Capture::counts).triangles;

  View above = view;
  above.camera = {{0, 70, 1}, {0, 0, 0}};
  EXPECT_GT(rig.renderer().draw(above, Capture::counts).triangles, kept);
  above.frozen = view.frustum();
  for (int time = 0; time < 2; ++time) {
    const Captured frozen = rig.renderer().draw(above, Capture::counts);
    EXPECT_EQ(frozen.triangles, kept);
    EXPECT_GT(tree_pixels(frozen.image), 0);
  }
}

TEST_P(Conformance, LevelsFollowTheSizeOnScreenThroughAZoomLens) {
  const Scene scene = tested_tree();
  Rig rig(scene, GetParam());
  const View wide = view_at_height(scene, 40);
  View zoomed = wide;
  zoomed.camera.fov_deg = 5;
  zoomed.camera.eye = glm::mix(wide.camera.target, wide.camera.eye, zoomed.focal_px() / wide.focal_px());
  const auto triangles = [&](const View& view) {
    return static_cast<double>(rig.show(view, Capture::counts).triangles);
  };
  // Levels are steps, and the wide lens sees the near side a little larger, so the two need not be equal.
  EXPECT_GE(triangles(zoomed), triangles(view_at_height(scene, 32)));
  EXPECT_LE(triangles(zoomed), triangles(view_at_height(scene, 50)));
}

TEST_P(Conformance, DrawsTurnedAndScaledTreesOfSeveralPrototypes) {
  const Scene scene = scene_from_json(R"({"environment": {"sun_elevation_deg": 12}, "trees": [
      {"species": "aspen", "count": 4, "prototypes": 1}, {"species": "pine", "count": 4, "prototypes": 1}]})");
  for (const FrameResult& frame : Rig(scene, GetParam()).measure(flight_along(PathShape::flyover, scene, size, 2))) {
    EXPECT_NEAR(*frame.coverage, 1, 0.2);
    EXPECT_GT(*frame.leaves_kept, 0.8);
    EXPECT_LT(*frame.flip, 0.25);
  }
}

TEST_P(Conformance, DrawsATreeWithNoLeavesAndOneWithNoWood) {
  Prototype bare = tested_tree().stands.front().prototype;
  Prototype crown = bare;
  bare.leaves.clear();
  bare.base_leaves.clear();
  crown.wood.clear();

  const Scene winter = scene_of_one(bare);
  const FrameResult wood = Rig(winter, GetParam()).measure(camera_for_height(winter, 110, size), size);
  EXPECT_FALSE(wood.coverage);
  EXPECT_NEAR(*wood.wood_coverage, 1, 0.4);

  const Scene floating = scene_of_one(crown);
  const FrameResult leaves = Rig(floating, GetParam()).measure(camera_for_height(floating, 60, size), size);
  EXPECT_FALSE(leaves.wood_coverage);
  EXPECT_NEAR(*leaves.coverage, 1, 0.2);
}

TEST_P(Conformance, NeverShowsTheColourUnderTransparentTexels) {
  Prototype prototype = tested_tree().stands.front().prototype;
  Material& leaf = *std::ranges::find(prototype.materials, Tissue::leaf, &Material::tissue);
  Image8 painted = leaf.albedo.mips.front();
  for (Rgba8& texel : painted.pixels) texel = texel.a < 128 ? Rgba8(255, 0, 255, 0) : Rgba8(0, 140, 0, 255);
  leaf.albedo = cutout_texture(painted, leaf.albedo.wrap);
  prototype.wood.clear();
  const Scene scene = scene_of_one(prototype);
  Rig rig(scene, GetParam());
  for (const float height_px : {110.0F, 40.0F, 16.0F}) {
    const Image8 survey = rig.show(view_at_height(scene, height_px), Capture::survey).image;
    const Image8 picture = rig.renderer().draw(view_at_height(scene, height_px), Capture::picture).image;
    ASSERT_GT(tree_pixels(survey), 10);
    for (size_t pixel = 0; pixel < picture.pixels.size(); ++pixel) {
      // Only haze can add red to a pure green leaf.
      ASSERT_TRUE(survey.pixels[pixel].g == 0 || picture.pixels[pixel].r < 40) << height_px;
    }
  }
}

TEST_P(SlowConformance, TheDepthPrePassChangesNoPicture) {
  Scene scene = tested_tree();
  scene.environment = {.wind_m_s = 15, .autumn = 0.5F, .drop = 0.3F};
  const Flight flight = flight_along(PathShape::dolly, scene, size, {}, 1);
  for (const std::string& back_end : back_ends()) {
    Json settings = Json::parse(back_end);
    settings["depth_prepass"] = true;
    Rig with(scene, GetParam(), settings.dump());
    settings["depth_prepass"] = false;
    Rig without(scene, GetParam(), settings.dump());
    for (const int tick : flight.measured) {
      const View view = flight.view(tick);
      for (Rig* rig : {&with, &without}) rig->renderer().update(view);
      if (tick % 3 != 0) continue;
      EXPECT_LT(mean_flip(with.renderer().draw(view, Capture::picture).image,
                          without.renderer().draw(view, Capture::picture).image),
                same_picture / 10)
          << back_end << " tick " << tick;
    }
    // So near that every technique draws some triangles, which are what a pre-pass repeats.
    const View near{{{0, 1, 1}, {0, 1, 0}}, size};
    EXPECT_GT(with.show(near, Capture::counts).triangles, without.show(near, Capture::counts).triangles) << back_end;
  }
}

/// For the trees on which the project's claims are made, at the size that users run.
void expect_a_cheap_faithful_dolly(const Scene& scene, const TechniqueInfo& info) {
  const std::vector<FrameResult> frames =
      Rig(scene, info.name).measure(flight_along(PathShape::dolly, scene, {640, 360}, 12));
  const bool lossless = info.quality_setting.empty();
  EXPECT_NEAR(mean_of(frames, &FrameResult::coverage), 1, lossless ? 0.05 : 0.2);
  if (!lossless) {
    EXPECT_LT(*frames.back().triangles, 0.05 * static_cast<double>(scene.triangle_count()));
  }
}

TEST_P(SlowConformance, FilmAspen) {
  expect_a_cheap_faithful_dolly(scene_from_json(R"({"trees": [{"species": "aspen", "grade": "film"}]})"), info());
}

TEST_P(SlowConformance, Ficus) {
  SKIP_WITHOUT_SAMPLES();
  expect_a_cheap_faithful_dolly(scene_of_model(sample_file("trees/scopia_ficus_tree/ficusTree.obj")), info());
}

std::vector<std::string_view> registered_names() {
  std::vector<std::string_view> names;
  for (const TechniqueInfo& technique : for_any_tree(built_in_techniques())) names.push_back(technique.name);
  return names;
}

std::string name_of_test(const testing::TestParamInfo<std::string_view>& test) { return std::string(test.param); }

INSTANTIATE_TEST_SUITE_P(Registry, Conformance, testing::ValuesIn(registered_names()), name_of_test);
INSTANTIATE_TEST_SUITE_P(Registry, SlowConformance, testing::ValuesIn(registered_names()), name_of_test);

}  // namespace
}  // namespace forestlod
