#include <gmock/gmock.h>

#include "core/base/error.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/image/flip.hpp"
#include "tests/support/authored_aspen.hpp"
#include "tests/techniques/conformance.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 size{120, 160};

Scene authored_aspen() {
  const TempFolder folder;
  return scene_of_model(write_authored_aspen(folder));
}

/// Chooses the levels as for a tree `height_px` high.
Renderer& at_height(Rig& rig, const Scene& scene, float height_px) {
  constexpr glm::ivec2 frame{1920, 1080};
  rig.renderer().update({.camera = camera_for_height(scene, height_px, frame), .size_px = frame});
  return rig.renderer();
}

TEST(Authored, NeedsATreeWithItsOwnLods) {
  const Scene scene = scene_of_one(square_leaves({{0, 1, 0}}, 1));
  EXPECT_THAT([&] { Rig(scene, "authored"); },
              testing::ThrowsMessage<Unsupported>(testing::HasSubstr("squares has no LODs of its own")));
}

TEST(Authored, DrawsEachLevelInItsRangeAndStoresEachTextureOnce) {
  const Scene scene = authored_aspen();
  const Stand& stand = scene.stands.front();
  const View near{camera_for_height(scene, 140, size), size};
  Rig rig(scene, "authored");
  Rig far_reaching(scene, "authored", R"({"lod_scale": 2, "culling": "gpu"})");
  const auto triangles = [&](Rig& of, float height_px) {
    return at_height(of, scene, height_px).draw(near, Capture::counts).triangles;
  };
  // The levels end at 636 and 318 pixels.
  EXPECT_EQ(triangles(rig, 660), count_triangles(stand.prototype));
  EXPECT_EQ(triangles(rig, 610), count_triangles(stand.authored_levels.at(0)));
  EXPECT_EQ(triangles(rig, 300), count_triangles(stand.authored_levels.at(1)));
  EXPECT_EQ(triangles(far_reaching, 300), count_triangles(stand.authored_levels.at(0)));
  Rig whole(scene, "full");
  EXPECT_LT(mean_flip(whole.show(near).image, at_height(rig, scene, 700).draw(near, Capture::picture).image), 0.001);
  EXPECT_EQ(rig.renderer().ledger().held().textures, whole.renderer().ledger().held().textures);
}

TEST(SlowAuthored, ItsCoarsestLevelSwaysTurnsFallsAndCastsShadowsWithTheReference) {
  const Scene scene = authored_aspen();
  Rig rig(scene, "authored", "{}", {.wind = true, .seasons = true, .shadows = true});
  Reference reference(scene, {});
  const auto view_in = [&](const Environment& environment) {
    return View{
        .camera = camera_for_height(scene, 140, size), .size_px = size, .time_s = 2.1, .environment = environment};
  };
  const auto cover_in = [&](const Environment& environment) { return mean_cover_drawn(rig, view_in(environment)); };
  at_height(rig, scene, 100);

  const Environment gale{.wind_m_s = 25, .trunk_response = 0, .branch_response = 2};
  const Cover blown = reference.frame(view_in(gale)).cover;
  EXPECT_GT(*leaves_kept(blown, cover_in(gale)), *leaves_kept(blown, cover_in({})));

  for (const Environment& environment : {Environment{}, {.autumn = 1}, {.drop = 0.6F}, {.shadows = true}}) {
    const ReferenceFrame truth = reference.frame(view_in(environment));
    const Cover seen = cover_in(environment);
    EXPECT_NEAR(total(seen.leaf) / total(truth.cover.leaf), 1, 0.25);
    const glm::vec3 ratio = crown_colour(rig.renderer().draw(view_in(environment), Capture::picture).image, seen) /
                            crown_colour(truth.picture, truth.cover);
    EXPECT_NEAR(ratio.r, 1, 0.2);
    EXPECT_NEAR(ratio.g, 1, 0.2);
  }
  EXPECT_EQ(total(cover_in({.drop = 1}).leaf), 0);
  EXPECT_GT(rig.renderer().draw(view_in({.shadows = true}), Capture::counts).shadow_triangles, 0);
}

}  // namespace
}  // namespace forestlod
