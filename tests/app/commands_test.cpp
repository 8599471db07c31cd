// The executable, as a user runs it.

#include "tests/app/commands.hpp"

#include "core/image/flip.hpp"
#include "core/image/image_files.hpp"

namespace forestlod {
namespace {

TEST_F(Commands, AFolderIsContinuedByItsOwnExperimentAndRefusedToAnyOther) {
  folder.write("tree.json", R"({"preset": "aspen"})");
  ASSERT_EQ(compare_full("tree.json", "1").status, 0);
  const std::string finished = text("a/summary.json");
  EXPECT_THAT(compare_full("tree.json", "1").err, HasSubstr("already measured"));

  EXPECT_EQ(compare_full("tree.json", "2").status, 2);
  folder.write("tree.json", R"({"preset": "oak"})");
  const Outcome edited = compare_full("tree.json", "1");
  EXPECT_EQ(edited.status, 2);
  EXPECT_THAT(edited.err, HasSubstr("--out"));
  EXPECT_EQ(text("a/summary.json"), finished);

  // As a kill during the timing leaves it.
  folder.write("tree.json", R"({"preset": "aspen"})");
  remove_all(folder.path() / "a/.state/comparison-1");
  const Outcome continued = compare_full("tree.json", "1");
  EXPECT_THAT(continued.err, testing::AllOf(HasSubstr("timing"), Not(HasSubstr("dolly: full"))));
  EXPECT_EQ(summary("a")["runs"][0]["flip"], Json::parse(finished)["runs"][0]["flip"]);

  remove_all(folder.path() / "a/images");
  const Outcome repaired = compare_full("tree.json", "1");
  EXPECT_EQ(repaired.status, 0);
  EXPECT_THAT(repaired.err, HasSubstr("dolly: full"));
}

TEST_F(Commands, CompareRanksBothRasterPathsApartOnASoftwareDriverUnlessOneIsSet) {
  folder.write("bush.json", R"({"leaves_only": true, "trees": [{"species": "bush"}]})");
  const auto names_with = [&](const std::string& setting) {
    const Outcome outcome =
        forestlod({"compare", "bush.json", "--technique", "cluster_lod", "--set", setting, "--device", "llvmpipe",
                   "--size", "48x32", "--frames", "1", "--repeats", "1", "--out", setting});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const Json ranking = summary(setting)["rankings"][0];
    std::vector<std::string> names = ranking["not_reached"];
    for (const Json& place : ranking["places"]) names.push_back(place["name"]);
    return names;
  };
  EXPECT_THAT(names_with("cluster_lod.error_px=0.1"),
              testing::UnorderedElementsAre(testing::EndsWith("raster=mesh"), testing::EndsWith("raster=vertex"),
                                            testing::EndsWith("raster=compute")));
  EXPECT_THAT(names_with("cluster_lod.raster=vertex"), testing::ElementsAre("cluster_lod raster=vertex"));
}

TEST_F(Commands, AStrangersFilesAreNotOverwritten) {
  folder.write("a/report.html", "mine");
  EXPECT_EQ(compare_full("aspen", "1").status, 2);
  EXPECT_EQ(text("a/report.html"), "mine");
}

TEST_F(Commands, ANameStaysTextAndWhatWasNotMeasuredIsNull) {
  folder.write("odd.json", R"({"name": "=<b>\"1\"{{ x }}</b>", "trees": [{"species": "aspen"}]})");
  folder.write("away.json", R"({"keyframes": [{"time_s": 0, "eye": [0, 2, 50], "target": [0, 2, 90]}]})");
  ASSERT_EQ(forestlod({"compare", "odd.json", "--technique", "full", "--path", "away.json", "--size", "32x32",
                       "--repeats", "1", "--out", "a"})
                .status,
            0);
  EXPECT_THAT(text("a/report.html"),
              testing::AllOf(HasSubstr("=&lt;b&gt;&quot;1&quot;{{ x }}"), Not(HasSubstr("=<b>"))));
  EXPECT_THAT(text("a/frames.csv"), HasSubstr(R"("'=<b>""1""{{ x }}</b>")"));
  for (const char* key : {"flip", "coverage", "overdraw", "pop"})
    EXPECT_TRUE(summary("a")["runs"][0].at(key).is_null()) << key;
}

TEST_F(Commands, BadInputExitsWithTwoAndSaysWhatWouldWork) {
  folder.write("cut.json", R"({"trees": [{"species": "oak")");
  folder.write("cut.png", encode_png(Image8(8, 8)).substr(0, 40));
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"compar", "oak"}, R"(did you mean "compare")"},
      {{"compare", "oka"}, R"(did you mean "oak")"},
      {{"compare", "gone.obj"}, "no file gone.obj"},
      {{"compare", "cut.json"}, "cut.json: not valid"},
      {{"compare", "oak", "--trees", "0"}, "--trees: expected a whole number from 1"},
      {{"compare", "oak", "--size", "640"}, "WxH"},
      {{"compare", "oak", "--path", "doly"}, R"(did you mean "dolly")"},
      {{"compare", "oak", "--set", "full.api=metal"}, "gl, vulkan"},
      {{"compare", "oak", "--technique", "full", "--set", "broadleaf.fan_out=4"}, "add it with --technique"},
      {{"compare", "oak", "--device", "abacus"}, "1 is"},
      {{"compare", "oak", "--colour"}, "--colour"},
      {{"render", "oak", "--technique", "full", "--at", "2", "-o", "a.png"}, "--at: expected a number from 0 to 1"},
      {{"render", "oak", "--technique", "full", "-o", "cut.json/a.png"}, "-o: cut.json"},
      {{"compare", "oak", "--out", "cut.json/a"}, "--out"},
      {{"run", "gone.json"}, "gone.json: cannot be read"},
      {{"diff", "cut.png", "cut.png"}, "cut.png"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = forestlod(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_THAT(forestlod({"compare", "oak"}, "cut.json/cache").err, HasSubstr("FORESTLOD_CACHE"));
  EXPECT_FALSE(exists(folder.path() / "out"));
}

TEST_F(Commands, RenderDrawsEachViewAndDiffComparesThem) {
  const auto render = [&](const std::string& technique, const std::string& show) {
    const std::string file = technique + "-" + show + ".png";
    EXPECT_EQ(
        forestlod({"render", "aspen", "--technique", technique, "--show", show, "--size", "80x60", "-o", file}).status,
        0);
    return Json::parse(forestlod({"diff", "reference-colour.png", file, "--json"}).out)["flip"].get<double>();
  };
  EXPECT_EQ(render("reference", "colour"), 0);
  EXPECT_THAT(render("full", "colour"), testing::AllOf(testing::Gt(0), testing::Lt(0.05)));
  for (const char* show : {"lod", "overdraw", "error"}) EXPECT_GT(render("full", show), 0.3) << show;
}

TEST_F(Commands, ListingsDescribeWhatThereIs) {
  const Json tree = Json::parse(forestlod({"inspect", "pine", "--height", "10", "--json"}).out);
  EXPECT_NEAR(tree.at("height_m"), 10, 1e-3);
  EXPECT_EQ(Json::parse(forestlod({"inspect", "palm", "--json"}).out).at("flat_shapes"), 1);
  EXPECT_EQ(tree.at("stems").at(0), 1);
  EXPECT_EQ(tree.at("controls").size(), 7);
  EXPECT_EQ(Json::parse(forestlod({"schema", "scene"}).out).at("definitions").at("scene").at("required").at(0),
            "trees");
  EXPECT_EQ(Json::parse(forestlod({"inspect", "pine", "--trees", "30", "--json"}).out).at("trees"), 30);
  EXPECT_EQ(Json::parse(forestlod({"techniques", "--json"}).out).at(0).at("settings").at(0).at("default"), "gl");
  EXPECT_THAT(forestlod({"devices"}).out, HasSubstr("the default"));
}

TEST_F(Commands, GrowWritesATreeThatImportsAgain) {
  ASSERT_EQ(forestlod({"grow", "aspen", "--set", "mesh.game_triangles=900", "--set", "height=4", "-o", "a.glb"}).status,
            0);
  const Json model = Json::parse(forestlod({"inspect", "a.glb", "--json"}).out);
  EXPECT_NEAR(model.at("triangles"), 850, 50);
  EXPECT_NEAR(model.at("height_m"), 4, 1.5);
  EXPECT_THAT(forestlod({"grow", "aspen", "--set", "gnarl=9", "-o", "b.glb"}).err, HasSubstr("a number from 0 to 4"));
  EXPECT_THAT(forestlod({"grow", "a.glb", "-o", "b.glb"}).err, HasSubstr("takes one species"));
}

TEST_F(Commands, AaAndTheEnvironmentReachTheSummaryAndBadOnesAreRefused) {
  const auto compare = [&](const Arguments& more) {
    Arguments all{"compare", "aspen", "--technique", "full", "--size", "64x48", "--frames", "1", "--repeats", "1"};
    all.insert(all.end(), more.begin(), more.end());
    return forestlod(all);
  };
  const Outcome outcome = compare({"--aa", "msaa", "--environment", "shadows=true", "--environment", "shadow_map_px=64",
                                   "--environment", "time_of_day_h=9", "--out", "a"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json all = summary("a");
  EXPECT_EQ(all["experiment"]["aa"], "msaa");
  EXPECT_EQ(all["experiment"]["alpha_to_coverage"], true);
  EXPECT_EQ(all["experiment"]["scenes"][0]["environment"]["time_of_day_h"], 9);
  EXPECT_GT(all["runs"][0]["shadow_triangles"]["mean"], 0);
  EXPECT_TRUE(all["runs"][0]["passes_ms"].contains("shadows"));
  EXPECT_THAT(text("a/report.html"), HasSubstr("aa msaa with alpha-to-coverage"));

  EXPECT_THAT(compare({"--environment", "shadow=true"}).err, HasSubstr(R"(did you mean "shadows")"));
  EXPECT_THAT(compare({"--environment", "shadows"}).err, HasSubstr("expected KEY=VALUE"));
  EXPECT_THAT(compare({"--aa", "taa", "--alpha-to-coverage", "true"}).err, HasSubstr(R"(set aa to "msaa")"));
  EXPECT_EQ(compare({"--aa", "fxaa"}).status, 2);
}

TEST_F(Commands, PastTheReferencesLimitInWindARunHasTimesAndAReasonButNoErrors) {
  folder.write("gale.json",
               R"({"environment": {"wind_m_s": 9}, "trees": [{"species": "aspen", "count": 4000, "prototypes": 1}]})");
  folder.write("away.json", R"({"keyframes": [{"time_s": 0, "eye": [0, 2, 2000], "target": [0, 2, 3000]}]})");
  const Outcome outcome = forestlod({"compare", "gale.json", "--technique", "full", "--path", "away.json", "--size",
                                     "32x32", "--repeats", "1", "--out", "a"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json run = summary("a")["runs"][0];
  EXPECT_TRUE(run["flip"].is_null());
  EXPECT_GT(run["frame_ms"]["mean"], 0);
  const Outcome traced = forestlod({"render", "gale.json", "--technique", "reference", "-o", "a.png"});
  EXPECT_EQ(traced.status, 2);
  for (const std::string& told : {run["errors_missing"].dump(), outcome.out, text("a/report.html"), traced.err}) {
    EXPECT_THAT(told, HasSubstr("follows the wind in scenes of up to 40000000 triangles"));
  }
}

using SlowCommands = Commands;

TEST_F(SlowCommands, TwoRunsOfAnExperimentGiveTheSameCountsAndPictures) {
  folder.write("study.json", R"({"scenes": [{"trees": [{"species": "aspen", "count": 3, "prototypes": 1}]}],
                                 "size": [96, 64], "frames": 2, "repeats": 1})");
  const Outcome first = forestlod({"run", "study.json", "--out", "a", "--validate"});
  ASSERT_EQ(first.status, 0) << first.err << first.out;
  EXPECT_THAT(first.out, HasSubstr("Ranking at equal error"));
  EXPECT_THAT(first.out, testing::EndsWith("/a/report.html\n"));
  ASSERT_EQ(forestlod({"run", "study.json", "--out", "b"}, "another cache").status, 0);

  const Json a = summary("a")["runs"];
  const Json b = summary("b")["runs"];
  expect_every_measure(a);
  for (size_t run = 0; run < a.size(); ++run) {
    EXPECT_EQ(a[run]["triangles"], b[run]["triangles"]);
    EXPECT_EQ(a[run]["fragments"], b[run]["fragments"]);
    ASSERT_EQ(a[run]["images"].size(), 2);
    for (const std::string image : a[run]["images"]) {
      EXPECT_LT(mean_flip(read_image(folder.path() / "a" / image), read_image(folder.path() / "b" / image)), 0.002);
    }
  }
  EXPECT_EQ(std::ranges::count(text("a/frames.csv"), '\n'), 1 + 2 * a.size());
}

TEST_F(SlowCommands, FiftyFicusTreesGiveEveryMeasureForEveryTechnique) {
  SKIP_WITHOUT_SAMPLES();
  const std::string ficus = sample_file("trees/scopia_ficus_tree/ficusTree.obj").string();
  const Json facts = Json::parse(forestlod({"inspect", ficus, "--json"}).out);
  EXPECT_NEAR(facts.at("leaves"), 7000, 7);
  EXPECT_LE(facts.at("base_leaves"), 5);

  const Outcome outcome = forestlod({"compare", ficus, "--trees", "50", "--out", "a"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("centimetres"));
  expect_every_measure(summary("a")["runs"]);
}

}  // namespace
}  // namespace forestlod
