#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/experiment/job.hpp"
#include "core/experiment/shard.hpp"
#include "techniques/registry.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

using testing::HasSubstr;

Experiment read(const std::string& text) {
  const TempFolder folder;
  folder.write("scenes/grove.json", R"({"trees": [{"species": "oak", "count": 3, "height_m": 9}]})");
  folder.write("hop.json", R"({"keyframes": [{"time_s": 0, "eye": [0, 2, 9], "target": [0, 2, 0]}]})");
  return read_experiment(folder.write("study.json", text), built_in_techniques());
}

std::string error_in_techniques(const std::string& entry) {
  return input_error_of([&] { read(R"({"scenes": ["oak"], "techniques": [)" + entry + "]}"); });
}

TEST(Experiment, SweepsEveryCombinationOverTheFixedSettings) {
  const Experiment experiment = read(R"({"scenes": ["scenes\\grove.json"], "techniques": [
      {"name": "broadleaf", "set": {"orientations": 3}, "sweep": {"threshold_px": [8, 16, 32], "fan_out": [10, 20]}}]})");
  const Series& series = experiment.series.at(0);
  EXPECT_EQ(series.name, "broadleaf orientations=3");
  ASSERT_EQ(series.variants.size(), 6);
  EXPECT_EQ(series.variants[2].label, "threshold_px=16 fan_out=10");
  EXPECT_EQ(Json::parse(series.variants[2].settings)["orientations"], 3);
}

TEST(Experiment, TwoRasterPathsAreNeverOneSeries) {
  const Experiment experiment = read(R"({"scenes": ["oak"], "techniques": [
      {"name": "broadleaf", "sweep": {"threshold_px": [8, 16], "raster": ["vertex", "mesh"]}},
      "cluster_lod", {"name": "cluster_lod", "set": {"raster": "vertex"}}, "full"]})");
  std::vector<std::string> names;
  for (const Series& series : experiment.series) {
    names.push_back(series.name);
    for (const Variant& variant : series.variants) {
      const bool by_mesh = variant.make(built_in_techniques())->raster() == Raster::mesh;
      EXPECT_EQ(by_mesh, series.name.ends_with("=mesh")) << series.name;
    }
  }
  EXPECT_THAT(names, testing::ElementsAre("broadleaf raster=vertex", "broadleaf raster=mesh", "cluster_lod raster=mesh",
                                          "cluster_lod raster=vertex", "full"));
  EXPECT_EQ(experiment.series[1].variants.size(), 2);
}

TEST(Experiment, ItsResolvedFormReadsBackAsItself) {
  const Json resolved = experiment_to_json(read(R"({"scenes": ["scenes/grove.json", "pine", "pine"], "frames": "all",
      "paths": ["Orbit", "hop.json"], "techniques": ["full", {"name": "broadleaf", "sweep": "quality"}]})"));
  EXPECT_EQ(resolved["scenes"][2]["name"], "pine (2)");
  EXPECT_EQ(experiment_to_json(read(resolved.dump())), resolved);
}

TEST(Experiment, ErrorsNameThePlaceAndWhatWouldWork) {
  EXPECT_THAT(error_in_techniques(R"({"name": "broadlef"})"),
              HasSubstr(R"(study.json: techniques[0].name: unknown technique "broadlef"; did you mean "broadleaf"?)"));
  EXPECT_THAT(error_in_techniques(R"({"name": "broadleaf", "set": {"treshold_px": 1}})"),
              HasSubstr(R"(mean "threshold_px")"));
  EXPECT_THAT(error_in_techniques(R"({"name": "broadleaf", "sweep": {"threshold_px": [8, -1]}})"),
              HasSubstr("techniques[0].sweep.threshold_px[1]: expected a number from 1 to"));
  EXPECT_THAT(error_in_techniques(R"({"name": "broadleaf", "set": {"threshold_px": 8}, "sweep": "quality"})"),
              HasSubstr("set it or sweep it"));
  EXPECT_THAT(input_error_of([] { read(R"({"scenes": ["gone.json"]})"); }), HasSubstr("scenes[0]: there is no file"));
  EXPECT_THAT(input_error_of([] { read(R"({"scenes": ["oak"], "size": [640]})"); }),
              HasSubstr("size: expected a list of 2"));
}

TEST(Experiment, TheQuickOneHasEveryTechnique) {
  const std::filesystem::path folder = std::filesystem::path(FORESTLOD_SOURCE_DIR) / "experiments";
  if (!exists(folder)) GTEST_SKIP() << "the sources are not here";
  std::set<std::string> in_quick;
  for (const Series& series : read_experiment(folder / "quick.json", built_in_techniques()).series)
    in_quick.insert(series.variants.front().technique);
  EXPECT_EQ(in_quick.size(), for_any_tree(built_in_techniques()).size());
}

std::vector<forestlod::Setup> setups_of(const std::string& sweep) {
  return read(
             R"({"scenes": [{"name": "two", "trees": [{"species": "oak", "count": 3}, {"species": "fir"}]}], "sweep": )" +
             sweep + "}")
      .setups();
}

TEST(Sweep, ReachesTheScenesTheSpeciesAndTheImage) {
  const auto setups = setups_of(R"({"trees": [100, 1], "species.gnarl": [2], "trees[1].species": ["birch"], "seed": [4],
      "trees[0].grade": ["film"], "terrain.size_m": [90], "environment.time_of_day_h": [7], "size": [[32, 16]], "aa": ["taa", "msaa"]})");
  ASSERT_EQ(setups.size(), 4);
  const SceneSpec& scene = setups[1].scene;
  EXPECT_EQ(std::pair(scene.trees[0].count, scene.trees[1].count), std::pair(75, 25));
  EXPECT_EQ(std::pair(scene.trees[0].grade, scene.trees[1].grade), std::pair(Grade::film, Grade::game));
  const auto& second = std::get<Species>(scene.trees[1].source);
  EXPECT_EQ(second.name, "birch");
  EXPECT_EQ(second.controls.gnarl, 2);
  EXPECT_EQ(scene.seed, 4);
  EXPECT_EQ(scene.terrain.size_m, 90);
  EXPECT_TRUE(scene.environment.sun_by_clock);
  EXPECT_EQ(setups[1].size_px, glm::ivec2(32, 16));
  EXPECT_TRUE(setups[1].aa.covers_by_alpha());
  EXPECT_THAT(setups[1].name(), testing::AllOf(testing::StartsWith("two trees=100 species.gnarl=2 "),
                                               testing::EndsWith(" size=32x16 aa=msaa")));
  EXPECT_EQ(setups[2].scene.trees.size(), 1);
}

TEST(Sweep, ErrorsNameTheValue) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"environment.wind_ms": [1]})", R"(did you mean "wind_m_s")"},
      {R"({"environment.drop": [0, 2]})", "study.json: sweep.environment.drop[1]"},
      {R"({"terain.size_m": [9]})", R"(did you mean "terrain")"},
      {R"({"trees[2].count": [1]})", "only trees[0] to trees[1]"},
      {R"({"trees[x].count": [1]})", "sweep.trees[x].count[0]"},
      {R"({"seed.x": [1]})", "has no keys"},
      {R"({"species.gnarl": [9]})", "from 0 to 4"},
      {R"({"seed": [1, 2, 1]})", "twice"},
      {R"({"seed": 3})", "expected a list"},
      {R"({"seed": [1]}, "size": [20, 20], "claims": [{}])", R"("claim" is needed)"},
      {R"({"size": [[16, 16]]}, "size": [20, 20])", "set it or sweep it"}};
  for (const auto& [sweep, message] : cases) EXPECT_THAT(input_error_of([&] { setups_of(sweep); }), HasSubstr(message));
  const std::string many = Json(std::vector<int>(999)).dump();
  EXPECT_THAT(input_error_of([&] { setups_of(R"({"seed": )" + many + R"(, "trees": )" + many + "}"); }),
              HasSubstr("limit"));
}

TEST(Sweep, AndAClaimReadBackFromTheResolvedForm) {
  const Json resolved = experiment_to_json(read(R"({"scenes": ["oak"], "sweep": {"aa": ["none", "msaa"]},
      "techniques": [{"name": "full", "set": {"api": "vulkan"}}],
      "claims": [{"claim": "a", "source": "b", "published": "c", "at_most": 1, "ours": {"scene": "oak aa=msaa", "measure": "flip"}}]})"));
  const Experiment again = read(resolved.dump());
  EXPECT_EQ(experiment_to_json(again), resolved);
  EXPECT_TRUE(again.setups().at(1).aa.covers_by_alpha());
  EXPECT_EQ(again.claims.at(0).ours.run, "full api=vulkan");
}

TEST(Experiment, AGpuGetsALargerImageUnlessTheFileGivesOne) {
  const TempFolder folder;
  const auto size_on_gpu = [&](const std::string& text) {
    return read_experiment(folder.write("a.json", text), built_in_techniques(), default_experiment(false)).size_px;
  };
  EXPECT_EQ(size_on_gpu(R"({"scenes": ["oak"]})"), glm::ivec2(1920, 1080));
  EXPECT_EQ(size_on_gpu(R"({"scenes": ["oak"], "size": [20, 30]})"), glm::ivec2(20, 30));
}

TEST(Shard, EachRunIsInExactlyOneAndTheirSizesDifferByOneAtMost) {
  for (size_t runs = 1; runs < 20; ++runs) {
    for (size_t count = 1; count < 25; ++count) {
      std::vector<size_t> sizes(count);
      for (size_t run = 1; run <= runs; ++run) {
        size_t holders = 0;
        for (size_t number = 1; number <= count; ++number) {
          if (!Shard{number, count}.holds(run, runs)) continue;
          ++holders;
          ++sizes[number - 1];
        }
        EXPECT_EQ(holders, 1);
      }
      EXPECT_LE(std::ranges::max(sizes) - std::ranges::min(sizes), 1);
    }
  }
}

TEST(Job, OneThatHangsIsKilledAtItsLimit) {
  const TempFolder folder;
  EXPECT_EQ(
      do_job_in_child({}, {"/bin/sh", "-c", "exec sleep 1000"}, folder.path() / "job", ignore_progress, 0.05).status,
      Status::timed_out);
}

TEST(Flight, SpacesItsFramesEvenlyFromEndToEnd) {
  EXPECT_THAT(Flight::along(std::vector<Moment>(241), {}, 4).measured, testing::ElementsAre(0, 80, 160, 240));
  EXPECT_THAT(Flight::along(std::vector<Moment>(3), {}, 9).measured, testing::ElementsAre(0, 1, 2));
}

TEST(Job, ACrashOfItsProcessIsAFailedRun) {
  const TempFolder folder;
  const JobResult result =
      do_job_in_child({}, {"/bin/sh", "-c", "kill -KILL $$"}, folder.path() / "job", ignore_progress);
  EXPECT_EQ(result.status, Status::failed);
  EXPECT_THAT(result.reason, HasSubstr("Killed"));
}

TEST(Devices, ArePairedByUuidAndHardwareComesFirst) {
  const DeviceInfo software{.name = "llvmpipe", .software = true};
  const DeviceInfo card{.name = "Card 4090", .uuid = {1}, .discrete = true};
  const DeviceInfo integrated{.name = "Chip", .uuid = {2}};
  const std::vector<Gpu> gpus = pair_devices({card, software, integrated}, {software, integrated, card, software});
  ASSERT_EQ(gpus.size(), 3);
  EXPECT_EQ(std::pair(gpus[0].gl.index, gpus[0].vulkan.index), std::pair(0, 2));
  EXPECT_EQ(choose_gpu(gpus, "2").info().name, "Chip");
  EXPECT_EQ(choose_gpu(gpus, "4090").info().name, "Card 4090");
  EXPECT_EQ(choose_gpu(gpus, "LLVM").gl.index, 1);
  EXPECT_THAT(input_error_of([&] { choose_gpu(gpus, "4"); }), HasSubstr("3 is llvmpipe"));
}

TEST(Job, AMissingApiIsUnsupportedWithItsReason) {
  const TempFolder folder;
  const Job job{.scene_file = folder.write("scene", to_bytes(Scene())).string(), .variant = {"broadleaf", "{}"}};
  const JobResult result = do_job(job, built_in_techniques(), ignore_progress);
  EXPECT_EQ(result.status, Status::unsupported);
  EXPECT_THAT(result.reason, HasSubstr("no Vulkan"));
}

}  // namespace
}  // namespace forestlod
