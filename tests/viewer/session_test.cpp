#include "app/viewer/session/session.hpp"

#include <fmt/format.h>

#include <thread>

#include "app/viewer/session/ball.hpp"
#include "app/viewer/session/steering.hpp"
#include "app/viewer/session/transport.hpp"
#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/gl/drawer.hpp"
#include "core/image/flip.hpp"
#include "core/image/image_files.hpp"
#include "tests/app/commands.hpp"

namespace forestlod::viewer {
namespace {

/// Its build ends only by being cancelled, and its upload is refused.
class Awkward final : public Technique, public gl::Uploadable {
 public:
  Params params() override { return {{"endless", &endless_, {}, ""}}; }
  Api api() const override { return Api::gl; }
  void build(const Scene& /*scene*/, const BuildContext& /*context*/) override {
    while (endless_) parallel_for(2, [](size_t /*index*/) { std::this_thread::yield(); });
  }
  std::unique_ptr<gl::Drawer> upload(gl::Factory& /*factory*/) const override {
    throw Unsupported("it has no warp drive");
  }

 private:
  bool endless_ = false;
};

Registry with_awkward() {
  Registry registry = built_in_techniques();
  registry.push_back({.name = "awkward", .make = make_technique<Awkward>});
  return registry;
}

class ViewerSession : public Commands {
 protected:
  static void SetUpTestSuite() { skip_without_drivers(); }

  Subject subject(const std::string& technique, const std::string& settings = "{}") const {
    const Variant partial{technique, settings};
    return {{technique, params_to_json(partial.make(registry)->params()).dump()}, registry};
  }

  void open(const std::string& scene, std::vector<Subject> subjects) {
    session.open(
        {.scene = read_input(JsonNode::parse(scene, "scene")), .size_px = {{96, 64}}, .subjects = std::move(subjects)});
    rest();
  }

  void step() {
    session.take_finished();
    session.ask();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }

  void rest() {
    do step();
    while (session.busy());
  }

  const PaneResult& result(size_t pane) const { return *session.output().find(session.panes[pane].id); }

  void expect_no_problem() const {
    EXPECT_EQ(session.output().problem, "");
    for (const Message& message : session.messages) EXPECT_FALSE(message.is_error) << message.text;
    for (const PaneResult& pane : session.output().panes) EXPECT_EQ(pane.problem, "") << pane.title;
  }

  /// The pane's figures are in the row of its run and tick in what `run` measures of the saved experiment.
  void expect_run_agrees(const std::string& out) {
    folder.write("saved.json", json_text(experiment_to_json(session.experiment())));
    const Outcome outcome = forestlod({"run", "saved.json", "--out", out});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    for (size_t pane = 0; pane < session.panes.size(); ++pane) {
      const FrameResult& figures = result(pane).figures;
      ASSERT_GT(figures.triangles, 0);
      const std::string row = shell(R"(grep "^$1,.*[EN],$2," "$3/frames.csv")",
                                    {std::to_string(pane), std::to_string(session.framing.pose.tick), out})
                                  .out;
      // Between these is fragments_shaded, which depends on the order of the device's queues.
      EXPECT_THAT(row, HasSubstr(fmt::format(",{},{},", *figures.triangles, *figures.fragments)));
      EXPECT_THAT(row, HasSubstr(fmt::format(",{},{},{},", *figures.overdraw, *figures.flip, *figures.coverage)));
    }
  }

  void expect_ledger_returns(int changes, const std::vector<std::string>& techniques);

  const Registry registry = with_awkward();
  const char* device = std::getenv("FORESTLOD_TEST_DEVICE");
  Session session{{registry, Cache(folder.path() / "cache"), device != nullptr ? device : "", true}};
};

class SlowViewerSession : public ViewerSession {};

constexpr const char* aspens = R"({"trees": [{"species": "aspen", "count": 4, "prototypes": 1}]})";

void ViewerSession::expect_ledger_returns(int changes, const std::vector<std::string>& techniques) {
  const std::vector<Subject> first{subject(techniques.front()), subject(techniques.back())};
  session.manner.measures_errors = false;
  open(aspens, first);
  const size_t held = Ledger::held_by_all();
  const std::array before{result(0), result(1)};
  ASSERT_GT(held, before[0].bytes->total() + before[1].bytes->total());

  Random random(9);
  const auto below = [&](size_t count) { return static_cast<size_t>(random.bits() % count); };
  for (int change = 0; change < changes; ++change) {
    Pane& pane = session.panes[below(2)];
    if (change % 3 == 0) {
      pane.choose(subject(techniques[below(techniques.size())]));
    } else if (change % 3 == 1) {
      Json settings = Json::parse(pane.subject.variant->settings);
      const TechniqueInfo& info = pane.subject.variant->info(registry);
      settings["depth_prepass"] = !settings["depth_prepass"].get<bool>();
      if (!info.quality_sweep.empty())
        settings[info.quality_setting] = info.quality_sweep[below(info.quality_sweep.size())];
      if (settings.contains("api")) settings["api"] = api_names.at(below(2));
      if (settings.contains("raster")) settings["raster"] = raster_names.at(below(2));
      pane.choose(subject(std::string(info.name), settings.dump()));
    } else {
      session.fixed_size_px = glm::ivec2(16 + below(200), 16 + below(120));
    }
    session.manner.moving = below(4) == 0;
    // Some changes interrupt the one before.
    below(5) == 0 ? step() : rest();
    expect_no_problem();
  }
  for (size_t pane = 0; pane < 2; ++pane) session.panes[pane].choose(first[pane]);
  session.fixed_size_px = {96, 64};
  session.manner.moving = false;
  rest();
  expect_no_problem();
  EXPECT_EQ(Ledger::held_by_all(), held);
  for (size_t pane = 0; pane < 2; ++pane) {
    EXPECT_EQ(result(pane).bytes->total(), before.at(pane).bytes->total());
    EXPECT_EQ(result(pane).picture->pixels, before.at(pane).picture->pixels);
  }
}

TEST_F(ViewerSession, TheLedgerReturnsAfterChanges) { expect_ledger_returns(9, {"full", "stochastic_pruning"}); }

TEST_F(SlowViewerSession, TheLedgerReturnsAfterTwoHundredChanges) {
  std::vector<std::string> techniques;
  for (const TechniqueInfo& info : for_any_tree(built_in_techniques())) techniques.emplace_back(info.name);
  expect_ledger_returns(200, techniques);
}

TEST_F(ViewerSession, ASavedExperimentGivesTheSameCountsAndErrors) {
  open(aspens,
       {subject("stochastic_pruning"), subject("stochastic_pruning", R"({"depth_prepass": true, "hysteresis": 0.2})")});
  session.framing.pose = {.camera = Camera{{9.1F, 7.3F, 21.7F}, {0, 5, 0}, 47}};
  session.framing.environment.autumn = 0.7F;
  rest();
  expect_run_agrees("a");
}

TEST_F(SlowViewerSession, OnAPathEveryTechniqueAgreesWithRunAndRender) {
  for (const auto& names : {std::array{"full", "cells_impostors", "broadleaf"},
                            {"billboard_clouds", "stochastic_pruning", "cluster_lod"},
                            {"leaf_splats", "full", "cluster_lod"}}) {
    open(aspens, {subject(names[0]), subject(names[1]), subject(names[2])});
    session.framing.environment.wind_m_s = 6;
    session.framing.aa.method = Aa::taa;
    // Motion first, whose fades and history must leave no trace.
    session.manner.moving = true;
    for (const int tick : {200, 30, 70}) {
      session.framing.pose = {tick};
      rest();
    }
    session.manner.moving = false;
    rest();
    folder.write("scene.json", aspens);
    for (size_t pane = 0; pane < names.size(); ++pane) {
      const Outcome outcome =
          forestlod({"render", "scene.json", "--technique", names.at(pane), "--size", "96x64", "--aa", "taa",
                     "--environment", "wind_m_s=6", "--at", fmt::format("{}", 70.0 / 240), "-o", "wanted.png"});
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_EQ(result(pane).picture->pixels, read_image(folder.path() / "wanted.png").pixels) << names.at(pane);
    }
    session.framing.aa = {};
    rest();
    expect_run_agrees(names[0]);
  }
}

TEST_F(ViewerSession, WhatFailsOrIsCancelledLeavesTheRestAsItWas) {
  open(aspens, {subject("full"), subject("awkward")});
  EXPECT_EQ(result(1).problem, "it has no warp drive");
  const PaneResult before = result(0);
  ASSERT_TRUE(before.final);

  session.open(folder.write("bad.json", R"({"trees": [{"species": "oka"}]})").string());
  rest();
  EXPECT_THAT(session.messages.back().text, HasSubstr(R"(did you mean "oak")"));
  std::get<LeavesOp>(std::get<Species>(session.draft.trees[0].source).recipe.back().settings).placement.count =
      1'000'000;
  session.regrow();
  rest();
  EXPECT_THAT(session.messages.back().text, HasSubstr("over the limit"));
  EXPECT_EQ(scene_to_json(session.draft), scene_to_json(session.opened_spec()));

  session.panes[0].choose(subject("awkward", R"({"endless": true})"));
  step();
  ASSERT_NE(session.job(), nullptr);
  session.cancel();
  rest();
  EXPECT_EQ(session.panes[0].subject.title, "full");
  EXPECT_EQ(result(0).picture->pixels, before.picture->pixels);
}

TEST_F(ViewerSession, ACancelWhileANewScenesTechniquesBuildReturnsToTheOldScene) {
  open(aspens, {subject("full"), {}});
  session.framing.environment.autumn = 1;
  rest();
  const PaneResult before = result(0);
  session.open({.scene = read_input(JsonNode("bush", "")), .subjects = {subject("awkward", R"({"endless": true})")}});
  while (session.spec().name != "bush") step();
  session.cancel();
  rest();
  EXPECT_EQ(session.scene()->tree_count(), 4);
  EXPECT_EQ(result(0).picture->pixels, before.picture->pixels);
}

TEST_F(ViewerSession, APathsWeatherStaysWithACameraThatLeavesItAndWithAFrozenPose) {
  open(aspens, {subject("full"), {}});
  const char* year =
      R"({"shape": "orbit", "keyframes": [{"time_s": 2, "environment": {"autumn": 1, "time_of_day_h": 9}}]})";
  session.open({.path = read_path(JsonNode::parse(year, "year")), .along = 0.5});
  rest();
  const std::array on_path{result(0), result(1)};
  const Camera camera = *session.camera();
  session.move_camera(camera);
  rest();
  EXPECT_EQ(result(0).picture->pixels, on_path[0].picture->pixels);
  EXPECT_EQ(session.framing.weather().autumn, 0.5);

  session.manner.frozen = Pose{30};
  session.framing.pose = {.camera = camera};
  session.draft.seed = 2;
  session.regrow();
  rest();
  EXPECT_EQ(session.output().frozen->camera, camera);
  EXPECT_EQ(session.output().view.environment.autumn, 0.5);
  session.draft.seed = 1;
  session.regrow();
  rest();
  EXPECT_EQ(result(1).picture->pixels, on_path[1].picture->pixels);
}

TEST_F(SlowViewerSession, TheViewOfLevelsLeavesTheCountsUnderMsaa) {
  session.framing.aa.method = Aa::msaa;
  open(aspens, {subject("full"), subject("full")});
  const FrameResult before = result(0).figures;
  session.manner.show = Show::lod;
  rest();
  EXPECT_EQ(result(0).figures.fragments, before.fragments);
  EXPECT_EQ(result(0).figures.flip, before.flip);
}

TEST_F(ViewerSession, AMovingPaneSaysThatItIsSmallerAndAFrozenOneKeepsItsTrees) {
  open(aspens, {subject("full"), {}});
  const PaneResult before = result(0);
  session.manner.moving = true;
  rest();
  if (session.output().device->software) {
    EXPECT_LE(result(0).picture->width, 48);
    EXPECT_THAT(result(0).note, HasSubstr("size while moving"));
  }
  EXPECT_FALSE(result(0).figures.flip);

  const Camera camera = *session.camera();
  session.manner = {.frozen = session.framing.pose};
  session.framing.pose = {.camera = Camera{camera.eye, 2.0F * camera.eye - camera.target}};
  rest();
  EXPECT_EQ(result(0).figures.triangles, before.figures.triangles);
  EXPECT_FALSE(result(0).figures.frame_ms);
  session.manner.frozen.reset();
  rest();
  EXPECT_EQ(result(0).figures.triangles, 0);
}

TEST_F(ViewerSession, ARecordingPlaysBackThroughItsPoses) {
  open(aspens, {{}, {}});
  Transport transport(session);
  const auto at = [](int second) { return Camera{{second, 2, 30}, {0, 5, 0}}; };
  session.framing.pose = {.camera = at(0)};
  transport.record(true);
  for (const int second : {1, 1, 1, 1, 5}) {
    session.framing.pose = {.camera = at(second)};
    transport.advance(1);
  }
  transport.record(false);
  EXPECT_EQ(session.framing.path->keyframes.size(), 4);
  rest();
  transport.play(true);
  transport.advance(4.5);
  EXPECT_EQ(session.framing.pose.tick, 135);
  EXPECT_NEAR(session.camera()->eye.x, 3, 1e-5);
}

TEST_F(ViewerSession, ABallUnderTheMousePushesTheLeaves) {
  open(R"({"trees": [{"species": "bush"}], "bodies": [{"shape": "ball", "height_m": 0.8, "triangles": 1000}]})",
       {subject("full"), subject("full")});
  const Scene& scene = *session.scene();
  const Camera camera{{0, 1.2F, 6}, {0, 1.2F, 0}};
  Manner manner{.ball = ball_foot_along(scene, camera, {0, 0, -1})};
  EXPECT_NEAR(manner.ball->y, 0.8, 1e-5);
  EXPECT_GT(manner.ball->z, 0.2);
  EXPECT_LT(manner.ball->z, scene.stands[0].bounds.crown.high.z);

  LiveBodies live(scene);
  View view;
  for (const double clock_s : {7.0, 7.1, 60.0}) {
    manner.clock_s = clock_s;
    live.advance(manner, view);
  }
  EXPECT_NEAR(view.time_s, 0.3, 1e-9) << "a stall does not have to be caught up";
  EXPECT_EQ(view.stir->limbs.at(0).shift, manner.ball);
  EXPECT_EQ(view.stir->trees.size(), 1);

  const Image8 without = *result(0).picture;
  session.manner = {.moving = true, .clock_s = 1, .drops_resolution = false, .pushes = true, .ball = manner.ball};
  rest();
  expect_no_problem();
  EXPECT_GT(mean_flip(without, *result(0).picture), 0.01);
  EXPECT_TRUE(result(0).figures.step_ms);
}

TEST(Steering, AnOrbitKeepsItsTargetAndAWalkItsHeight) {
  const Terrain level{Transform()};
  const Camera start{{0, 5, 10}, {0, 5, 0}};
  const auto expect_near = [](glm::vec3 found, glm::vec3 wanted) { EXPECT_LT(glm::distance(found, wanted), 1e-4F); };
  const Camera orbited = steered(start, Steering::orbit, {.turn_rad = {pi / 2, 0}, .zoom = 2}, level);
  expect_near(orbited.eye, {-20, 5, 0});
  expect_near(orbited.target, start.target);
  expect_near(steered(start, Steering::fly, {.turn_rad = {pi / 2, 0}}, level).target, {10, 5, 10});
  expect_near(steered({{0, 5, 10}, {0, 50, 0}}, Steering::walk, {.move_m = {1, 0, 3}}, level).eye, {1, 1.7F, 7});

  Random random(3);
  const auto swing = [&] { return static_cast<float>(random.bits() % 2001) / 1000 - 1; };
  Camera camera = start;
  for (int step = 0; step < 3000; ++step) {
    const Steer steer{{3 * swing(), 3 * swing()},
                      {swing(), swing()},
                      std::exp(4 * swing()),
                      glm::vec3(swing(), swing(), swing()) * 1e3F};
    camera = steered(camera, static_cast<Steering>(step % 3), steer, level);
    ASSERT_GT(camera.eye.y, 0);
    const Framing framing{.pose = {.camera = camera}};
    ASSERT_EQ(read_path(JsonNode(path_to_json(framing.course()), "pose")).keyframes[0].camera, camera);
  }
}

}  // namespace
}  // namespace forestlod::viewer
