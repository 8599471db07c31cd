// Long experiments as researchers run them: in shards, interrupted, against a baseline, and into figures.

#include <fmt/format.h>

#include "core/image/image_files.hpp"
#include "tests/app/commands.hpp"

namespace forestlod {
namespace {

class Studies : public Commands {
 protected:
  /// Two comparisons of `techniques`, on a few small trees.
  void write_study(const std::string& techniques, int repeats = 1) const {
    folder.write("study.json",
                 fmt::format(R"({{"scenes": [{{"name": "wood", "trees": [{{"species": "palm", "prototypes": 1}}]}}],
        "sweep": {{"trees": [1, 3]}}, "size": [64, 48], "frames": 2, "repeats": {}, "techniques": [{}]}})",
                             repeats, techniques));
  }

  /// All that does not depend on a clock.
  Json counts_and_errors(const std::string& out) const {
    Json runs = summary(out)["runs"];
    for (Json& run : runs) {
      EXPECT_EQ(run["status"], "ok") << run["reason"];
      const Json all = run;
      for (const auto& item : all.items()) {
        if (item.key().find("_ms") != std::string::npos || item.key().ends_with("_s")) run.erase(item.key());
      }
    }
    return runs;
  }
};

TEST_F(Studies, EveryShippedExperimentDryRuns) {
  const std::filesystem::path experiments = std::filesystem::path(FORESTLOD_SOURCE_DIR) / "experiments";
  if (!exists(experiments)) GTEST_SKIP() << "the sources are not here";
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(experiments)) {
    if (entry.is_directory()) continue;
    const Outcome outcome = forestlod({"run", entry.path().string(), "--dry-run"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::StartsWith("1\t"));
    ++files;
  }
  EXPECT_GT(files, 10);
  EXPECT_FALSE(exists(folder.path() / "out"));
}

TEST_F(Studies, ThreeShardsThroughGnuParallelMergeIntoTheWhole) {
  if (!has_program("parallel")) GTEST_SKIP() << "GNU parallel is not installed";
  write_study(R"("full", "stochastic_pruning")");
  EXPECT_EQ(forestlod({"run", "study.json", "--dry-run", "--shard", "3/3"}).out,
            "4\twood trees=3\tdolly\t64x48\tstochastic_pruning\n");
  ASSERT_EQ(forestlod({"run", "study.json", "--out", "whole"}).status, 0);
  const Outcome shards = shell(R"(PARALLEL_HOME=. parallel -j3 '"$FORESTLOD" run study.json --shard {}/3' ::: 1 2 3)");
  ASSERT_EQ(shards.status, 0) << shards.err;
  EXPECT_THAT(shards.out, HasSubstr("1 of the experiment's 4 runs"));
  ASSERT_EQ(shell(R"("$FORESTLOD" report out/*/shard-2-of-3 --out merged)").status, 0);
  const Outcome merged = forestlod({"report", "out", "--out", "merged"});
  ASSERT_EQ(merged.status, 0) << merged.err;
  EXPECT_EQ(counts_and_errors("merged"), counts_and_errors("whole"));
  for (const Json& run : counts_and_errors("whole")) {
    for (const std::string image : run["images"]) EXPECT_EQ(text("merged/" + image), text("whole/" + image));
  }
  EXPECT_TRUE(exists(folder.path() / "merged/charts/sweep1-trees-triangles.svg"));
  EXPECT_EQ(forestlod({"report", "out", "--out", "whole"}).status, 2);

  EXPECT_EQ(forestlod({"report", "merged", "--baseline", "whole"}).status, 0);
  ASSERT_EQ(
      shell(
          R"(sed -i 's/"palm"/"palm", "scale": 0.5/' study.json && "$FORESTLOD" run study.json --shard 1/4 --out small)")
          .status,
      0);
  const Outcome changed = forestlod({"report", "small", "--baseline", "whole"});
  EXPECT_EQ(changed.status, 1) << changed.out;
  EXPECT_THAT(changed.out, HasSubstr("regression"));

  ASSERT_EQ(forestlod({"report", "whole", "small", "--out", "both"}).status, 0);
  EXPECT_THAT(text("both/report.html"), HasSubstr(R"(href="02-study/report.html")"));
  EXPECT_EQ(summary("both/01-study")["runs"], summary("whole")["runs"]);
}

TEST_F(Studies, ARunPastItsLimitIsTimedOutAndIsTriedAgainOnlyWithALongerOne) {
  const auto compare = [&](const std::string& limit) {
    return forestlod({"compare", "palm", "--technique", "full", "--size", "32x32", "--frames", "1", "--repeats", "1",
                      "--out", "a", "--time-limit", limit});
  };
  EXPECT_EQ(compare("0.01").status, 1);
  EXPECT_EQ(summary("a")["runs"][0]["status"], "timed_out");
  EXPECT_TRUE(summary("a")["runs"][0]["trees_ms"].is_null());
  EXPECT_THAT(compare("0.01").err, HasSubstr("already measured"));
  EXPECT_EQ(compare("1000").status, 0);
}

TEST_F(Studies, FiguresAndSequencesHoldThePicturesThatWereMeasured) {
  ASSERT_EQ(compare_full("palm", "1").status, 0);
  const Image8 measured = read_image(folder.path() / "a" / summary("a")["runs"][0]["images"][0].get<std::string>());
  const Outcome drawn = forestlod({"render", "palm", "--technique", "reference", "--technique", "full", "--sequence",
                                   "--frames", "1", "--size", "64x48", "-o", "film"});
  ASSERT_EQ(drawn.status, 0) << drawn.err;
  const Image8 frame = read_image(folder.path() / "film/frame_00000.png");
  ASSERT_EQ(frame.width, 128);
  for (int y = 0; y < 48; ++y) {
    for (int x = 0; x < 64; ++x)
      ASSERT_EQ(glm::u8vec3(frame.at(64 + x, frame.height - 48 + y)), glm::u8vec3(measured.at(x, y)));
  }

  ASSERT_EQ(forestlod({"figure", "a", "-o", "f.png", "--inset", "0,0,48"}).status, 0);
  const Image8 figure = read_image(folder.path() / "f.png");
  const auto colours_of = [](const Image8& image) {
    std::set<std::array<uint8_t, 3>> colours;
    for (const Rgba8 pixel : image.pixels) colours.insert({pixel.r, pixel.g, pixel.b});
    return colours;
  };
  EXPECT_TRUE(colours_of(figure).contains({measured.at(32, 24).r, measured.at(32, 24).g, measured.at(32, 24).b}));
  for (const auto& [file, start] : {std::pair("f.pdf", "%PDF"), {"f.svg", "<?xml"}}) {
    EXPECT_THAT(forestlod({"figure", "a", "-o", file}).out, HasSubstr("--inset"));
    EXPECT_THAT(text(file), testing::StartsWith(start));
  }

  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"figure", "a", "-o", "f.gif"}, ".pdf, .svg or .png"},
      {{"figure", "a", "-o", "f.png", "--inset", "60,0,10"}, "from 0 to 54"},
      {{"figure", "a", "-o", "f.png", "--technique", "ful"}, R"(did you mean "full")"},
      {{"figure", "film", "-o", "f.png"}, "holds no summary.json"},
      {{"render", "palm", "--technique", "full", "--sequence", "-o", "film"}, "new or empty folder"},
      {{"compare", "palm", "--shard", "0/3"}, "from 1 to 3"},
      {{"report", "gone"}, "not a folder"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = forestlod(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

using SlowStudies = Studies;

TEST_F(SlowStudies, KilledAgainAndAgainAnExperimentEndsAsAnUnbrokenOne) {
  write_study(R"("full", "cells_impostors", {"name": "broadleaf", "set": {"raster": "vertex"}})", 2);
  ASSERT_EQ(forestlod({"run", "study.json", "--out", "whole"}, "its own cache").status, 0);
  int kills = 0;
  const auto wait_s = [&] { return fmt::format("{}", 0.02 * std::pow(1.2, kills)); };
  while (shell(R"(timeout -s KILL "$1" "$FORESTLOD" run study.json --out broken)", {wait_s()}).status != 0)
    ASSERT_LT(++kills, 50) << text("stderr");
  EXPECT_GT(kills, 5);
  EXPECT_EQ(counts_and_errors("broken"), counts_and_errors("whole"));
  EXPECT_EQ(summary("broken")["runs"][0]["trees_ms_repeats"].size(), 2);
}

TEST_F(SlowStudies, ACrashLosesOneRunWhichIsTriedAgain) {
  write_study(R"("full", "stochastic_pruning")");
  const Outcome crashed = shell(R"("$FORESTLOD" run study.json --out a 2>log &
      until grep -q "dolly: full" log && pkill -SEGV -P $!; do sleep 0.01; done; wait $!)");
  EXPECT_EQ(crashed.status, 1);
  const Json runs = summary("a")["runs"];
  EXPECT_EQ(std::ranges::count(runs, "failed", [](const Json& run) { return run["status"]; }), 1);
  EXPECT_EQ(std::ranges::count(runs, "ok", [](const Json& run) { return run["status"]; }), 3);
  EXPECT_EQ(forestlod({"run", "study.json", "--out", "a"}).status, 0);
}

TEST_F(SlowStudies, ATechniqueEnteredTwiceTies) {
  folder.write("twins.json", R"({"scenes": [{"trees": [{"species": "aspen", "count": 9, "prototypes": 1}]}],
      "size": [160, 120], "frames": 1, "repeats": 5, "techniques": ["full", "full"]})");
  // Chance parts equals up to one time in twenty.
  int ties = 0;
  for (const char* out : {"a", "b", "c"}) {
    ASSERT_EQ(forestlod({"run", "twins.json", "--out", out}).status, 0);
    const Json ranking = summary(out)["rankings"][0];
    EXPECT_EQ(ranking["smallest"].size(), 2);
    EXPECT_EQ(ranking["most_faithful"].size(), 2);
    ties += ranking["fastest"].size() == 2 ? 1 : 0;
  }
  EXPECT_GE(ties, 2);
}

TEST_F(SlowStudies, EveryTechniqueKeepsFramesInFlightWithNoValidationMessage) {
  folder.write(
      "flight.json",
      R"({"scenes": [{"environment": {"shadows": true, "shadow_map_px": 128, "wind_m_s": 4}, "trees": [{"species": "aspen"}]}],
      "size": [64, 48], "frames": 2, "repeats": 1, "aa": "taa", "errors": false, "frames_in_flight": 3})");
  const Outcome outcome = forestlod({"run", "flight.json", "--out", "a", "--validate"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_EQ(counts_and_errors("a").size(), for_any_tree(built_in_techniques()).size());
}

}  // namespace
}  // namespace forestlod
