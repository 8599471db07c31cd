#include <fmt/format.h>

#include "core/image/flip.hpp"
#include "tests/app/commands.hpp"
#include "tests/touch/fixtures.hpp"

namespace forestlod {
namespace {

constexpr std::string_view big_ball =
    R"({"shape": "ball", "triangles": 2000, "height_m": 0.9, "path": [{"time_s": 0, "at": [-2, 0.9, 0.7]}, {"time_s": 0.6, "at": [0.2, 0.9, 0.7]}]})";

/// A bush with a ball in it, and beside it one that is untouched.
class Pushed : public testing::Test {
 protected:
  View view(const Camera& camera, Environment environment = {}, glm::ivec2 size_px = {128, 96}) const {
    Simulation simulation(scene);
    simulation.advance_to(0.6, environment);
    return {.camera = camera,
            .size_px = size_px,
            .time_s = 0.6,
            .environment = environment,
            .stir = std::make_shared<const Stir>(simulation.stir())};
  }

  static View at_rest(View view) {
    view.stir = std::make_shared<const Stir>(view.stir->limbs);
    return view;
  }

  /// The technique's picture is nearer the reference's than it is with its trees at rest, and as near as at rest.
  void expect_follows(std::string_view technique, std::string_view settings, const View& pushed) const {
    SCOPED_TRACE(fmt::format("{} {}", technique, settings));
    Reference reference(scene, {});
    Rig rig(scene, technique, settings, pushed.environment.features());
    const Image8 truth = reference.frame(pushed).picture;
    const Image8 still = rig.show(at_rest(pushed)).image;
    const double error = mean_flip(truth, rig.show(pushed).image);
    const double at_rest_error = mean_flip(reference.frame(at_rest(pushed)).picture, still);
    const double ignoring = mean_flip(truth, still);
    EXPECT_LT(error, 1.15 * at_rest_error);
    EXPECT_LT(error, 0.85 * ignoring);
  }

  Scene scene = scene_with_body(R"({"species": "bush", "prototypes": 1, "positions": [[0, 0], [3, -2]]})", big_ball);
  Camera front{{0, 1.5F, 5}, {0.3F, 1.2F, 0}};
};

TEST_F(Pushed, FullAndBroadleafDrawWhatTheReferenceDoes) {
  const View pushed = view(front);
  expect_follows("full", "{}", pushed);
  expect_follows("broadleaf", R"({"threshold_px": 8})", pushed);
}

using SlowPushed = Pushed;

TEST_F(SlowPushed, SoDoTheyOnEveryPathInWindAndShadow) {
  const View pushed =
      view(front, {.shadows = true, .shadow_distance_m = 30, .shadow_map_px = 512, .wind_m_s = 8, .autumn = 0.5F},
           {256, 192});
  for (const char* api : {R"({"api": "gl"})", R"({"api": "vulkan", "depth_prepass": true})"})
    expect_follows("full", api, pushed);
  for (const char* settings : {R"({"threshold_px": 8, "raster": "vertex"})", R"({"threshold_px": 32})"})
    expect_follows("broadleaf", settings, pushed);
}

TEST_F(SlowPushed, CullingLosesNothingThatHasMoved) {
  Rig culled(scene, "broadleaf");
  Rig all(scene, "broadleaf", R"({"frustum_culling": false, "occlusion_culling": false})");
  for (const float x : {-0.6F, 0.2F, 0.9F, 1.6F}) {
    View narrow = view({front.eye, {x, 1.4F, 1}, 6});
    narrow.cut = false;
    culled.show(narrow);
    EXPECT_LT(mean_flip(all.show(narrow).image, culled.show(narrow).image), 0.002) << x;
  }
}

TEST_F(SlowPushed, EveryTechniqueSwaysWithAllItsJoints) {
  ASSERT_GT(scene.stands[0].prototype.joints.size(), max_joints);
  const View windy = at_rest(view({{0, 1.5F, 2.5F}, {0, 1.2F, 0}},
                                  {.wind_m_s = 25, .wind_response = 3, .trunk_response = 0, .leaf_response = 0}));
  const auto apart = [&](const View& seen) {
    const Features features = seen.environment.features();
    return mean_flip(Rig(scene, "full", "{}", features).show(seen).image,
                     Rig(scene, "cluster_lod", R"({"error_px": 0.01})", features).show(seen).image);
  };
  View still = windy;
  still.environment = {};
  EXPECT_LT(apart(windy), apart(still) + 0.003);
}

TEST_F(Pushed, AFlightCountsEveryStepAndOnlyTreesThatShow) {
  const auto flight_facing = [&](glm::vec3 target) {
    return Flight::along(std::vector<Moment>(19, {{{0, 1, 20}, target}}), {64, 48}, 2).animate(scene);
  };
  const Flight toward = flight_facing({0, 1, 0});
  EXPECT_TRUE(toward.shows_disturbed_trees(scene));
  EXPECT_FALSE(flight_facing({0, 1, 40}).shows_disturbed_trees(scene));
  // Of its 36 steps, the ball is out of reach for the first few.
  EXPECT_EQ(toward.steps_before(0).steps, 0);
  EXPECT_THAT(toward.steps_before(1).steps, testing::AllOf(testing::Gt(20), testing::Lt(36)));
}

TEST_F(Commands, ResultsTimeTheStepAndSayWhoDrawsIt) {
  folder.write("a.json",
               fmt::format(R"({{"scenes": [{{"trees": [{{"species": "bush"}}], "bodies": [{}]}}], "duration_s": 0.6,
    "size": [64, 48], "frames": 2, "repeats": 1, "flicker": false, "techniques": ["full", "stochastic_pruning"]}})",
                           big_ball));
  const Outcome outcome = forestlod({"run", "a.json", "--out", "a"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json runs = summary("a")["runs"];
  EXPECT_EQ(runs[0]["draws_interaction"], true);
  EXPECT_EQ(runs[1]["draws_interaction"], false);
  EXPECT_THAT(outcome.out, HasSubstr("it does not draw interaction"));
  const auto mean = [&](const char* key) { return runs[0][key]["mean"].get<double>(); };
  EXPECT_NEAR(mean("step_ms"), mean("step_refit_ms") + mean("step_rays_ms") + mean("step_solve_ms"), 1e-3);
  EXPECT_GT(mean("step_rays_ms"), 0);
}

}  // namespace
}  // namespace forestlod
