// The measures, on scenes and techniques whose answers are known.

#include <gtest/gtest.h>

#include "core/experiment/experiment.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/gl/drawer.hpp"
#include "core/image/flip.hpp"
#include "techniques/full/full.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

constexpr glm::ivec2 size{160, 120};
constexpr std::array both_apis{R"({"api": "gl"})", R"({"api": "vulkan"})"};

/// So far away that perspective is under 1%.
Camera telescope(float px_per_m) {
  Camera camera{{0, 5, 0}, {0, 5, 0}, 2};
  camera.eye.z = camera.focal_px(size.y) / px_per_m;
  return camera;
}

/// A crown that is its own mirror image about x = 0, of small squares with gaps between.
std::vector<glm::vec3> symmetric_crown() {
  std::vector<glm::vec3> centres;
  for (int row = 0; row < 20; ++row) {
    for (int column = -10; column < 10; ++column) centres.emplace_back((column + 0.5) * 0.2, 3 + row * 0.2, 0);
  }
  return centres;
}

/// `full` on OpenGL, but of other trees: `near` while the LOD camera is within `switch_m`, and `far` beyond.
class Substitute final : public Technique, public gl::Uploadable {
 public:
  Substitute(Prototype near, Prototype far, float switch_m)
      : scenes_{scene_of_one(std::move(near)), scene_of_one(std::move(far))}, switch_m_(switch_m) {}

  Params params() override { return {}; }
  Api api() const override { return Api::gl; }
  void build(const Scene& /*scene*/, const BuildContext& context) override {
    for (size_t level = 0; level < 2; ++level) levels_.at(level)->build(scenes_.at(level), context);
  }

  std::unique_ptr<gl::Drawer> upload(gl::Factory& factory) const override {
    auto drawer = std::make_unique<Switch>();
    for (const auto& level : levels_) drawer->levels.push_back(dynamic_cast<gl::Uploadable&>(*level).upload(factory));
    drawer->switch_m = switch_m_;
    return drawer;
  }

 private:
  struct Switch final : gl::Drawer {
    void update(const View& view) override { level = view.camera.eye.z < switch_m ? 0 : 1; }
    void draw(gl::Frame& frame, const View& view) override { levels[level]->draw(frame, view); }

    std::vector<std::unique_ptr<gl::Drawer>> levels;
    float switch_m = 0;
    size_t level = 0;
  };

  std::array<Scene, 2> scenes_;
  std::array<std::unique_ptr<Technique>, 2> levels_{full_technique().make(), full_technique().make()};
  float switch_m_;
};

FrameResult measure_substitute(const Prototype& source, const Prototype& drawn) {
  const Scene scene = scene_of_one(source);
  return Rig(scene, std::make_unique<Substitute>(drawn, drawn, 0.0F)).measure(telescope(21.3F), size);
}

TEST(Measures, FiveStackedCardsGiveOverdrawFiveOnBothApis) {
  // Listed from the front, so the depth test rejects four of the five.
  const Scene scene =
      scene_of_one(square_leaves({{0, 5, 0}, {0, 5, -0.01}, {0, 5, -0.02}, {0, 5, -0.03}, {0, 5, -0.04}}, 2));
  for (const char* api : both_apis) {
    const FrameResult frame = Rig(scene, "full", api).measure(telescope(20), size);
    EXPECT_EQ(frame.overdraw, 5) << api;
    EXPECT_EQ(frame.triangles, 10) << api;
    EXPECT_EQ(frame.fragments, 5 * 40 * 40) << api;
    EXPECT_EQ(frame.fragments_shaded, 40 * 40) << api;
  }
}

TEST(Measures, FragmentsThatTheAlphaTestDiscardsAreCounted) {
  Prototype card = square_leaves({{0, 5, 0}}, 2);
  Image8 left_half(8, 8, {0, 255, 0, 0});
  for (int y = 0; y < 8; ++y) std::fill_n(&left_half.at(0, y), 4, Rgba8(0, 255, 0, 255));
  card.materials[0] = {"half", {{left_half}, Encoding::srgb, Wrap::clamp}, Tissue::leaf, true};
  const Scene scene = scene_of_one(card);
  for (const char* api : both_apis) {
    const FrameResult frame = Rig(scene, "full", api).measure(telescope(20), size);
    EXPECT_EQ(frame.overdraw, 2) << api;
    EXPECT_NEAR(*frame.reference_leaf_px, 20 * 40, 1) << api;
    EXPECT_NEAR(*frame.coverage, 1, 0.01) << api;
  }
}

TEST(Measures, TheReferenceAndTheSurveysSeeLeavesSmallerThanAPixel) {
  const Scene scene = scene_of_one(square_leaves(symmetric_crown(), 0.05F));
  const FrameResult frame = Rig(scene, "full").measure(telescope(11.7F), size);
  EXPECT_NEAR(*frame.reference_leaf_px / (400 * std::pow(0.05 * 11.7, 2)), 1, 0.02);
  EXPECT_NEAR(*frame.coverage, 1, 0.03);
  EXPECT_FALSE(frame.wood_coverage);
}

TEST(Measures, DroppingTheLeftHalfOfACrownKeepsHalfItsLeaves) {
  std::vector<glm::vec3> right_half = symmetric_crown();
  std::erase_if(right_half, [](glm::vec3 centre) { return centre.x < 0; });
  const FrameResult frame = measure_substitute(square_leaves(symmetric_crown(), 0.1F), square_leaves(right_half, 0.1F));
  EXPECT_NEAR(*frame.leaves_kept, 0.5, 0.015);
  EXPECT_NEAR(*frame.coverage, 0.5, 0.02);
}

TEST(Measures, SwellingOneHalfDoesNotHideTheLossOfTheOther) {
  std::vector<glm::vec3> right_half = symmetric_crown();
  std::erase_if(right_half, [](glm::vec3 centre) { return centre.x < 0; });
  const FrameResult frame =
      measure_substitute(square_leaves(symmetric_crown(), 0.1F), square_leaves(right_half, 0.1F * std::sqrt(2.0F)));
  EXPECT_NEAR(*frame.coverage, 1, 0.03);
  EXPECT_NEAR(*frame.leaves_kept, 0.5, 0.02);
}

/// Three ticks that back away by a hair, across `switch_m`.
Flight across(float switch_m) {
  const auto at = [](float z) { return Moment{{{0, 5, z}, {0, 5, 0}}}; };
  return Flight::along({at(switch_m - 0.03F), at(switch_m - 0.01F), at(switch_m + 0.01F)}, size, {});
}

TEST(Measures, AnAbruptChangeOfLevelOnTheCpuPopsAndFullDoesNot) {
  const Prototype crown = square_leaves(symmetric_crown(), 0.1F);
  const Scene scene = scene_of_one(crown);
  const auto frames =
      Rig(scene, std::make_unique<Substitute>(crown, square_leaves({{0, 5, 0}}, 2), 10.0F)).measure(across(10));
  EXPECT_FALSE(frames[0].pop);
  EXPECT_EQ(frames[1].pop, 0);
  EXPECT_GT(*frames[2].pop, 0.1);
  for (const char* api : both_apis) EXPECT_EQ(Rig(scene, "full", api).measure(across(10))[2].pop, 0);
}

TEST(Measures, AnErrorThatStaysStillIsNoFlickerAndOneThatComesAndGoesIs) {
  const Prototype crown = square_leaves(symmetric_crown(), 0.1F);
  const Prototype slab = square_leaves({{0, 5, 0}}, 2);
  const Scene scene = scene_of_one(crown);
  const Camera camera{{0, 5, 10}, {0, 5, 0}};
  Flight still = Flight::along(std::vector<Moment>(5, {camera}), size, {});
  still.protocol.flicker = true;
  const auto wrong = Rig(scene, std::make_unique<Substitute>(slab, slab, 0.0F)).measure(still);
  EXPECT_FALSE(wrong[0].flicker);
  EXPECT_GT(*wrong[4].flip, 0.1);
  EXPECT_EQ(wrong[4].flicker, 0);

  // The camera trembles by a hair across the switch.
  Flight trembling = still;
  for (size_t tick = 0; tick < 5; ++tick) trembling.moments[tick].camera.eye.z += tick % 2 == 0 ? -1e-5F : 1e-5F;
  const auto measure = [&] {
    return Rig(scene, std::make_unique<Substitute>(crown, slab, camera.eye.z)).measure(trembling).back();
  };
  const FrameResult every_tick = measure();
  EXPECT_GT(*every_tick.flicker, 0.1);
  trembling.measured = {0, 4};
  EXPECT_EQ(measure().flicker, every_tick.flicker);
}

TEST(Measures, AChangeThatTheReferenceMakesTooIsNoFlicker) {
  const Image8 before(4, 4, {10, 100, 200, 255});
  const Image8 after(4, 4, {40, 90, 200, 255});
  const auto darker = [](Image8 image) {
    for (Rgba8& pixel : image.pixels) pixel -= Rgba8(7, 7, 7, 0);
    return image;
  };
  EXPECT_EQ(carried_forward(before, darker(before), darker(after)).pixels, after.pixels);
  // A picture that stands still while the reference moves has the whole movement as its error.
  EXPECT_EQ(carried_forward(before, after, after).pixels, before.pixels);
}

TEST(Measures, AnAbruptChangeOfLevelOnTheGpuPops) {
  if (!test_gpu().info().mesh_shaders) GTEST_SKIP() << "no mesh shaders";
  // The root quad is 3.9 m square, so its two edges sum to 64 pixels at this distance.
  const float switch_m = 2 * 3.9F * Camera().focal_px(size.y) / 64;
  const Scene scene = scene_of_one(square_leaves(symmetric_crown(), 0.1F));
  const auto frames =
      Rig(scene, "broadleaf", R"({"threshold_px": 64, "fade_band": 0, "hysteresis": 0})").measure(across(switch_m));
  EXPECT_EQ(frames[1].pop, 0);
  EXPECT_GT(*frames[2].pop, 0.02);
  EXPECT_EQ(frames[1].triangles, 40);
  EXPECT_EQ(frames[2].triangles, 2);
}

struct Patch {
  Image8 picture;
  Mask mask;
};

/// A square of `colour`, and optionally one far-off speck, on a sky of the given size.
Patch patch_on_sky(int side, Rgba8 colour, bool speck) {
  Image8 picture(side, side, {135, 180, 235, 255});
  Cover cover{{side, side}, {side, side}};
  const auto paint = [&](int x, int y) {
    picture.at(x, y) = colour;
    cover.leaf.at(x, y) = 1;
  };
  for (int pixel = 0; pixel < 400; ++pixel) paint(20 + pixel % 20, 20 + pixel / 20);
  if (speck) paint(70, 70);
  return {picture, near_trees(cover)};
}

TEST(Measures, SkyDoesNotDiluteFlipAndASpeckOnlyRaisesIt) {
  const auto error = [](int side, bool speck) {
    const Patch reference = patch_on_sky(side, {60, 120, 40, 255}, false);
    const Patch test = patch_on_sky(side, {90, 120, 40, 255}, speck);
    return tree_flip(reference.picture, reference.mask, test.picture, test.mask).value();
  };
  EXPECT_GT(error(90, false), 0.05);
  EXPECT_NEAR(error(300, false), error(90, false), 1e-6);
  EXPECT_GT(error(90, true), error(90, false) + 0.001);
}

void expect_the_apis_to_agree(const Scene& scene, glm::ivec2 size_px) {
  Rig gl(scene, "full", both_apis[0]);
  Rig vulkan(scene, "full", both_apis[1]);
  const Flight flight = flight_along(PathShape::dolly, scene, size_px, 3);
  for (const int tick : flight.measured) {
    const View view = flight.view(tick);
    const Captured counts = gl.show(view, Capture::counts);
    const Mask mask = near_trees(cover_of(counts.image));
    EXPECT_LT(tree_flip(gl.show(view).image, mask, vulkan.show(view).image, mask).value(), 0.01) << tick;
    EXPECT_EQ(vulkan.show(view, Capture::counts).triangles, counts.triangles);
  }
}

TEST(Full, AgreesOnBothApis) {
  expect_the_apis_to_agree(scene_from_json(R"({"trees": [{"species": "oak", "count": 3, "prototypes": 2}]})"),
                           {333, 187});
}

TEST(SlowFull, AgreesOnBothApisOnTheFilmAspen) {
  expect_the_apis_to_agree(scene_from_json(R"({"trees": [{"species": "aspen", "grade": "film"}]})"), {640, 360});
}

TEST(Full, IsLitAsTheReferenceIsWhereNothingAliases) {
  Scene scene = scene_of_one(square_leaves({{0, 5, 0}}, 30));
  scene.stands[0].trees[0] = upright_tree({0, 0, 0}, 0.6F);
  scene.stands[0].trees[0].tint = {1.1, 0.9, 0.8};
  for (const float azimuth_deg : {150.0F, 10.0F}) {
    scene.environment.sun_azimuth_deg = azimuth_deg;
    for (const Camera& camera :
         {Camera{{0, 5, 8}, {0, 5, 0}}, Camera{{0, 5, 30}, {0, 50, 60}}, Camera{{0, 20, 40}, {0, 0, 50}}}) {
      const View view{camera, size};
      EXPECT_GT(psnr(Reference(scene, {}).frame(view).picture, Rig(scene, "full").show(view).image), 48);
    }
  }
}

TEST(Ledger, HoldsExactlyWhatFullUploads) {
  Prototype card = square_leaves({{0, 5, 0}, {1, 5, 0}}, 2);
  card.materials[0].albedo.mips = {Image8(4, 4), Image8(2, 2), Image8(1, 1)};
  const Scene scene = scene_of_one(card);
  for (const char* api : both_apis) {
    const GpuBytes bytes = Rig(scene, "full", api).renderer().ledger().peak();
    EXPECT_EQ(bytes.geometry, 8 * 32 + 12 * 4 + sizeof(glsl::Crown));
    EXPECT_EQ(bytes.textures, (16 + 4 + 1) * 4);
    EXPECT_EQ(bytes.working, 48);
  }
}

}  // namespace
}  // namespace forestlod
