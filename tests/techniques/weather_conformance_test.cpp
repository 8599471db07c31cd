// What every technique must do in wind, in every season and in the sun, near and far.

#include <fmt/format.h>

#include "core/experiment/image_measures.hpp"
#include "core/image/colour.hpp"
#include "core/tree/grow/grow.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

/// From the tree's own mesh to the coarsest level that shows a crown.
constexpr std::array heights_px{400, 170, 64, 32};

const Scene& one_tree() {
  static const Scene scene = tested_tree();
  return scene;
}

/// The frame fits the tree, which keeps the reference cheap.
View view_of(const Scene& scene, int height_px, const Environment& environment) {
  const glm::ivec2 size(height_px * 9 / 10, height_px * 11 / 10);
  return {.camera = camera_for_height(scene, static_cast<float>(height_px), size),
          .size_px = size,
          .environment = environment};
}

FrameResult measure(Rig& rig, const View& view) {
  return rig.measure(Flight{{{view.camera, view.environment}}, view.size_px, {0}}).front();
}

Cover mean_cover(Rig& rig, const View& view) {
  rig.renderer().update(view);
  return mean_cover_drawn(rig, view);
}

double centre_x(const Image<float>& cover) {
  double moment = 0;
  for (int y = 0; y < cover.height; ++y) {
    for (int x = 0; x < cover.width; ++x) moment += cover.at(x, y) * static_cast<double>(x);
  }
  return moment / total(cover);
}

TEST_P(Conformance, InWinterNoLeafShowsAndTheWoodRemains) {
  Rig rig(one_tree(), GetParam(), "{}", {.seasons = true});
  Reference reference(one_tree(), {});
  for (const int height_px : heights_px) {
    const View view = view_of(one_tree(), height_px, {.drop = 1});
    const Cover seen = mean_cover(rig, view);
    EXPECT_EQ(total(seen.leaf), 0) << height_px;
    EXPECT_NEAR(total(seen.wood) / total(reference.frame(view).cover.wood), 1, 0.25) << height_px;
  }
}

TEST_P(Conformance, BareWoodIsNoLongerShadedByItsCrown) {
  const Scene aspen = scene_from_json(R"({"trees": [{"species": "aspen"}]})");
  Scene unlit = aspen;
  unlit.stands[0] = Stand(grow_tree(load_preset("aspen"), Grade::game, 1));
  unlit.stands[0].trees = aspen.stands[0].trees;
  Rig shaded(aspen, GetParam(), "{}", {.seasons = true});
  Rig unshaded(unlit, GetParam(), "{}", {.seasons = true});
  for (const int height_px : {400, 64}) {
    const View view = view_of(aspen, height_px, {.canopy_occlusion = 0, .drop = 1});
    const Cover wood{cover_of(shaded.show(view, Capture::survey).image).wood};
    EXPECT_NEAR(crown_colour(shaded.show(view).image, wood).g / crown_colour(unshaded.show(view).image, wood).g, 1,
                0.05)
        << height_px;
  }
}

TEST_P(SlowConformance, ThinsAsTheReferenceDoesWhenLeavesFallOrAreYoung) {
  Rig rig(one_tree(), GetParam(), "{}", {.seasons = true});
  for (const int height_px : heights_px) {
    const FrameResult summer = measure(rig, view_of(one_tree(), height_px, {}));
    for (const Environment& thin : {Environment{.drop = 0.5F}, {.drop = 0.85F}, {.spring = 1}}) {
      const FrameResult frame = measure(rig, view_of(one_tree(), height_px, thin));
      SCOPED_TRACE(fmt::format("{} px, drop {}, spring {}", height_px, thin.drop, thin.spring));
      EXPECT_LT(*frame.reference_leaf_px, 0.85 * *summer.reference_leaf_px);
      EXPECT_NEAR(*frame.coverage / *summer.coverage, 1, 0.2);
    }
  }
}

TEST_P(SlowConformance, AutumnTurnsTheCrownAsItDoesTheReferences) {
  Rig rig(one_tree(), GetParam(), "{}", {.seasons = true});
  Reference reference(one_tree(), {});
  for (const int height_px : heights_px) {
    const auto red_over_green = [&](float autumn) {
      const View view = view_of(one_tree(), height_px, {.autumn = autumn});
      const ReferenceFrame truth = reference.frame(view);
      const glm::vec3 seen = crown_colour(rig.show(view).image, truth.cover);
      const glm::vec3 expected = crown_colour(truth.picture, truth.cover);
      EXPECT_NEAR(seen.r / seen.g / (expected.r / expected.g), 1, 0.15) << height_px << " px, autumn " << autumn;
      return glm::vec2(seen.r / seen.g, expected.r / expected.g);
    };
    // A model's leaves may start out nearly as yellow as they turn.
    const glm::vec2 turned = red_over_green(0.4F) / red_over_green(0);
    EXPECT_GT(turned.x, std::min(1.15F, (1 + turned.y) / 2)) << height_px;
    EXPECT_GT(red_over_green(1).x, 1) << height_px;
  }
}

TEST_P(Conformance, AnEvergreenIgnoresTheSeasons) {
  const Scene pine = scene_from_json(R"({"trees": [{"species": "pine"}]})");
  Rig rig(pine, GetParam(), "{}", {.seasons = true});
  for (const int height_px : {400, 40}) {
    const View summer = view_of(pine, height_px, {});
    const Image8 survey = rig.show(summer, Capture::survey).image;
    const View late = view_of(pine, height_px, {.autumn = 1, .drop = 1, .spring = 1});
    EXPECT_NEAR(total(cover_of(rig.show(late, Capture::survey).image).leaf) / total(cover_of(survey).leaf), 1, 0.002);
    const glm::vec3 change =
        crown_colour(rig.show(late).image, cover_of(survey)) - crown_colour(rig.show(summer).image, cover_of(survey));
    EXPECT_LT(glm::length(change), 0.002);
  }
}

TEST_P(Conformance, WindMovesTheCrownWithTheReferences) {
  Rig rig(one_tree(), GetParam(), "{}", {.wind = true});
  Reference reference(one_tree(), {});
  for (const int height_px : heights_px) {
    const auto centres_px = [&](float from_deg) {
      View view = view_of(one_tree(), height_px, {.wind_m_s = 25, .wind_from_deg = from_deg, .trunk_response = 1.5F});
      view.time_s = 1.3;
      return glm::dvec2(centre_x(mean_cover(rig, view).leaf), centre_x(reference.frame(view).cover.leaf));
    };
    const glm::dvec2 shift_px = centres_px(270) - centres_px(90);
    EXPECT_GT(shift_px.y, 0.04 * height_px);
    EXPECT_NEAR(shift_px.x / shift_px.y, 1, 0.2) << height_px;
  }
}

TEST_P(Conformance, NearBranchesSwayWithTheReferences) {
  Rig rig(one_tree(), GetParam(), "{}", {.wind = true});
  View view = view_of(one_tree(), 400, {.wind_m_s = 25, .trunk_response = 0, .branch_response = 2});
  view.time_s = 2.1;
  const Cover truth = Reference(one_tree(), {}).frame(view).cover;
  const double missed = 1 - *leaves_kept(truth, mean_cover(rig, view));
  view.environment.wind_m_s = 0;
  EXPECT_LT(missed, 0.7 * (1 - *leaves_kept(truth, mean_cover(rig, view))));
}

TEST_P(Conformance, ALargeTreeAtACellsCornerIsDrawnWhenAGaleBlowsItIntoView) {
  Scene scene = one_tree();
  Stand& stand = scene.stands.front();
  stand.crown.trunk_flex = 0.3F;
  // Small trees fill the cell, and the large one stands on its corner.
  for (int tree = 1; tree < 9; ++tree) stand.trees.push_back(upright_tree(glm::vec3(-5 * tree - 15, 0, 5 * tree)));
  stand.trees.front().position.x = -0.01F;
  stand.trees.front().scale = 3;
  // The frame is 30 m wide there, and its left edge misses the tree's sphere.
  const Sphere sphere = stand.sphere_of(stand.trees.front());
  const glm::vec3 target = sphere.centre + glm::vec3(sphere.radius + 21, 0, 0);
  const View still{.camera = {target + glm::vec3(0, 0, 171), target, 10}, .size_px = {96, 96}};
  View gale = still;
  gale.environment = {.wind_m_s = 40, .gust = 0, .trunk_response = 4};
  const double expected_px = total(Reference(scene, {}).frame(gale).cover.leaf);
  ASSERT_GT(expected_px, 100);
  for (const std::string& settings : back_ends()) {
    Rig rig(scene, GetParam(), settings, {.wind = true});
    EXPECT_EQ(rig.show(still, Capture::counts).triangles, 0) << settings;
    EXPECT_GT(total(mean_cover(rig, gale).leaf), 0.5 * expected_px) << settings;
  }
}

double brightness(const Image8& picture) {
  double sum = 0;
  for (const Rgba8 pixel : picture.pixels) sum += decode_srgb(pixel).g;
  return sum;
}

TEST_P(Conformance, ATreeBehindTheCameraShadesTheViewAtEveryLevel) {
  Rig rig(one_tree(), GetParam(), "{}", {.seasons = true, .shadows = true});
  Reference reference(one_tree(), {});
  for (const float drop : {0.0F, 1.0F}) {
    // The sun is behind the tree, and the camera looks away from both.
    const View lit{.camera = {{0, 18, -10}, {0, 0, -19}, 60},
                   .size_px = {96, 96},
                   .environment = {.sun_azimuth_deg = 180,
                                   .sun_elevation_deg = 30,
                                   .shadow_distance_m = 60,
                                   .shadow_map_px = 512,
                                   .drop = drop}};
    View shaded = lit;
    shaded.environment.shadows = true;
    const ReferenceFrame truth = reference.frame(shaded);
    ASSERT_EQ(total(truth.cover.leaf) + total(truth.cover.wood), 0);
    const double expected = brightness(reference.frame(lit).picture) - brightness(truth.picture);
    ASSERT_GT(expected, 0.005 * brightness(truth.picture));
    for (const int height_px : heights_px) {
      rig.renderer().update(view_of(one_tree(), height_px, lit.environment));
      const double taken = brightness(rig.renderer().draw(lit, Capture::picture).image) -
                           brightness(rig.renderer().draw(shaded, Capture::picture).image);
      EXPECT_NEAR(taken / expected, 1, 0.3) << height_px << " px, drop " << drop;
    }
  }
}

TEST_P(Conformance, ACrownShadesItselfAsTheWholeTreeDoes) {
  Rig rig(one_tree(), GetParam(), "{}", {.shadows = true});
  Rig whole(one_tree(), "full", "{}", {.shadows = true});
  for (const auto& [height_px, sun_deg] : {std::pair{400, 90.0F}, {64, 170.0F}, {64, 10.0F}}) {
    const View lit =
        view_of(one_tree(), height_px,
                {.sun_azimuth_deg = sun_deg, .shadow_distance_m = 60, .shadow_cascades = 1, .shadow_map_px = 1024});
    View shaded = lit;
    shaded.environment.shadows = true;
    const auto light_left = [&](Rig& of) {
      const Cover own = cover_of(of.show(lit, Capture::survey).image);
      return crown_colour(of.show(shaded).image, own).g / crown_colour(of.show(lit).image, own).g;
    };
    const float expected = light_left(whole);
    EXPECT_LT(expected, 0.9);
    EXPECT_NEAR(light_left(rig), expected, 0.1) << height_px << " px, sun at " << sun_deg;
  }
}

}  // namespace
}  // namespace forestlod
