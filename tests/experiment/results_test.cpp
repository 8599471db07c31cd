// What is done with finished runs: files, merging, claims, regressions and tables.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/base/csv.hpp"
#include "core/base/files.hpp"
#include "core/experiment/claim_check.hpp"
#include "core/experiment/merge.hpp"
#include "core/experiment/ranking.hpp"
#include "core/experiment/regressions.hpp"
#include "core/experiment/report/charts.hpp"
#include "core/experiment/report/gallery.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/report/tables.hpp"
#include "core/experiment/result_files.hpp"
#include "tests/experiment/made_up_results.hpp"
#include "tests/support/files.hpp"

namespace forestlod {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(ResultFiles, ReadBackAsTheyWereWritten) {
  Results results = results_of({run_at("a, \"b\"\n", 0.1, 1.0 / 3, true), run_at("c", 0.2, 9), run_at("d", 0.3, 1)});
  results.comparisons[0].runs[1].variant.label = "x=1";
  results.comparisons[0].runs[2] = {
      .series = "d", .variant = {"full", "{}"}, .number = 3, .result = {Status::timed_out, "slow"}};
  const TempFolder folder;
  write_results(results, folder.path() / "a");
  write_results(read_results(folder.path() / "a"), folder.path() / "b");
  for (const char* file : {"summary.json", "frames.csv"})
    EXPECT_EQ(read_file(folder.path() / "a" / file), read_file(folder.path() / "b" / file));
  EXPECT_EQ(read_results(folder.path() / "b").comparisons[0].runs[0].mean(&FrameResult::trees_ms), 1.0 / 3);
}

TEST(ResultFiles, ThoseOfEveryReleaseGiveTheirOwnRankingAndAReport) {
  const std::filesystem::path released = std::filesystem::path(FORESTLOD_SOURCE_DIR) / "tests/experiment/released";
  if (!exists(released)) GTEST_SKIP() << "the sources are not here";
  const std::vector<Results> all = find_results({released});
  EXPECT_GE(all.size(), 3);
  for (const Results& results : all) {
    const Json stored = Json::parse(read_file(results.folders[0] / "summary.json"));
    EXPECT_EQ(results.run_count(), stored["runs"].size());
    for (size_t index = 0; const Comparison& comparison : results.comparisons) {
      const Json& then = stored["rankings"].at(index++);
      const Ranking now = rank(comparison.runs);
      ASSERT_EQ(now.places.size(), then["places"].size()) << results.version;
      for (size_t place = 0; place < now.places.size(); ++place) {
        EXPECT_EQ(now.places[place].series, then["places"][place]["name"].get<std::string>());
        EXPECT_NEAR(now.places[place].cost.trees_ms.value, then["places"][place]["trees_ms"], 1e-5);
      }
    }
    const TempFolder folder;
    write_report(results, folder.path());
    EXPECT_THAT(read_file(folder.path() / "report.html"), HasSubstr("Fastest"));
  }
}

TEST(ResultFiles, DamageIsNamed) {
  const TempFolder folder;
  write_results(results_of({run_at("a", 0.1, 5), run_at("b", 0.1, 7)}), folder.path());
  const std::string frames = read_file(folder.path() / "frames.csv");
  const auto error_with = [&](const char* file, const std::string& text) {
    folder.write(file, text);
    return input_error_of([&] { read_results(folder.path()); });
  };
  EXPECT_EQ(error_with("frames.csv", "\xEF\xBB\xBF" + frames + "\r\n,,\n"), "no error");
  EXPECT_THAT(error_with("frames.csv", frames.substr(0, frames.rfind("\n1,"))), HasSubstr("changed or cut"));
  EXPECT_THAT(error_with("frames.csv", frames.substr(0, frames.size() - 30)), HasSubstr("row 3"));
  EXPECT_THAT(error_with("frames.csv", "run;scene\n"), HasSubstr("comma-separated"));
  EXPECT_THAT(error_with("summary.json", R"({"format": 1})"), HasSubstr("not a summary"));
  EXPECT_THAT(error_with("summary.json", R"({"format": 2})"), HasSubstr("later release"));
}

TEST(Merge, JoinsShardsInOrderAndCountsARepeatedOneOnce) {
  const Results first = results_of({run_at("a", 0.1, 5)});
  const Results second = results_of({run_at("b", 0.1, 7)}, 2);
  const std::vector<Results> merged = merge({second, first, second});
  ASSERT_EQ(merged.size(), 1);
  EXPECT_THAT(merged[0].comparisons.at(0).series_names(), ElementsAre("a", "b"));
  EXPECT_THAT(merged[0].caveats(), Contains(HasSubstr("different shards")));
}

TEST(Merge, NeverPoolsUnlikeMachinesOrExperimentsOrTwoSittings) {
  const std::vector<void (*)(Results&)> differences{[](Results& other) { other.machine.name = "Other card"; },
                                                    [](Results& other) { other.machine.processor = "Other chip"; },
                                                    [](Results& other) { other.machine.vulkan_driver = "Newer"; },
                                                    [](Results& other) { other.machine.validated = true; },
                                                    [](Results& other) { other.design = "two"; },
                                                    [](Results& other) { other.comparisons[0].runs[0].number = 1; }};
  for (const auto change : differences) {
    Results other = results_of({run_at("b", 0.1, 7)}, 2);
    change(other);
    EXPECT_EQ(merge({results_of({run_at("a", 0.1, 5)}), other}).size(), 2);
  }
}

TEST(Drift, IsFlaggedWhereTheRunsSlowDownTogether) {
  Results results = results_of({run_at("a", 0.1, 10), run_at("b", 0.1, 20), run_at("c", 0.1, 30)});
  Runs& runs = results.comparisons[0].runs;
  runs[0].repeat_trees_ms = {10, 10, 13};
  EXPECT_THAT(results.caveats(), IsEmpty());
  runs[1].repeat_trees_ms = {20, 20, 26};
  EXPECT_THAT(results.caveats(), ElementsAre(HasSubstr("Drift in wood, walk")));
}

ClaimCheck check(const Results& results, const std::string& keys) {
  const ClaimNames names{{"wood"}, {"walk"}, {"ours", "rival"}, {"ours", "rival", "gone"}};
  const std::string text = R"({"claim": "", "source": "", "published": "", )" + keys + "}";
  return check_claim(read_claim(JsonNode::parse(text, "claim"), &names), results);
}

TEST(Claims, AreJudgedOnlyWhereTheResultsCanTell) {
  using enum ClaimOutcome;
  Results results = results_of({run_at("ours", 0.1, 40), run_at("ours", 0.3, 10), run_at("rival", 0.2, 60, true)});
  const std::string speed =
      R"("ours": {"run": "rival", "measure": "trees_ms"}, "over": {"run": "ours"}, "at_error_of": "rival", )";
  EXPECT_NEAR(check(results, speed + R"("at_least": 2)").ours->value, 3, 1e-9);
  EXPECT_EQ(check(results, speed + R"("at_least": 2)").outcome, reproduced);
  EXPECT_EQ(check(results, speed + R"("at_least": 4)").outcome, not_reproduced);
  EXPECT_THAT(check(results, speed + R"("at_least": 2.99)").remark, HasSubstr("spans the bound"));
  EXPECT_EQ(check(results, R"("ours": {"run": "gone", "measure": "flip"}, "at_most": 1)").outcome, not_testable);

  results.machine.software = true;
  EXPECT_EQ(check(results, speed + R"("at_least": 2)").outcome, not_testable);
  EXPECT_TRUE(check(results, speed + R"("at_least": 2)").ours);
  EXPECT_EQ(check(results, R"("ours": {"run": "rival", "measure": "triangles"}, "at_most": 999)").outcome,
            not_reproduced);

  // Its only run is more faithful than it need be: 1.5 times is a floor, which refutes nothing.
  const Results short_sweep = results_of({run_at("ours", 0.1, 40), run_at("rival", 0.2, 60, true)});
  EXPECT_EQ(check(short_sweep, speed + R"("at_least": 2)").outcome, not_testable);
  EXPECT_EQ(check(short_sweep, speed + R"("at_least": 1.2)").outcome, reproduced);
  for (const Runs& runs : {Runs{run_at("ours", 0.3, 1), run_at("rival", 0.2, 60, true)},
                           Runs{run_at("ours", 0.2, 1), run_at("rival", 0.2, 60)}})
    EXPECT_EQ(check(results_of(runs), speed + R"("at_least": 2)").outcome, not_testable);
  EXPECT_THAT(input_error_of([&] { check(results, R"("ours": {"run": "rivl", "measure": "flip"}, "at_most": 1)"); }),
              HasSubstr(R"(did you mean "rival")"));
}

TEST(Regressions, AreChangesForTheWorseBeyondNoise) {
  const std::vector<Results> old{results_of({run_at("a", 0.1, 10)})};
  const auto changes_to = [&](const forestlod::Run& run, const std::string& card = "Card") {
    std::vector<Results> now{results_of({run})};
    now[0].machine.name = card;
    std::vector<std::string> found;
    for (const Change& change : changes_since(old, now).changes)
      found.push_back(std::string(name_of(change.kind, change_kind_names)) + " " + change.measure);
    return found;
  };
  EXPECT_THAT(changes_to(run_at("a", 0.1005, 10.5)), IsEmpty());
  EXPECT_THAT(changes_to(run_at("a", 0.09, 12)), ElementsAre("regression trees_ms", "improvement flip"));
  EXPECT_THAT(changes_to(run_at("a", 0.1, 10, false, 1.05)), ElementsAre("regression coverage"));
  EXPECT_THAT(changes_to(run_at("a", 0.1, 99), "Other card"), IsEmpty());
  forestlod::Run run = run_at("a", 0.1, 12);
  run.repeat_trees_ms = {8, 12, 16};
  EXPECT_THAT(changes_to(run), ElementsAre("unsettled trees_ms"));
  run.result.status = Status::timed_out;
  EXPECT_THAT(changes_to(run), ElementsAre("regression status"));
  EXPECT_THAT(input_error_of([&] { changes_to(run_at("b", 0.1, 10)); }), HasSubstr("no run is in both"));
}

TEST(Regressions, ReachEveryPartOfABaselineAndNameWhatTheyPassOver) {
  std::vector<Results> old{results_of({run_at("a", 0.1, 10)}),
                           results_of({run_at("b", 0.1, 10), run_at("c", 0.1, 10)}, 2)};
  old[1].comparisons[0].runs[1].result.status = Status::timed_out;
  old[0].frames_in_flight = 3;
  std::vector<Results> now{
      results_of({run_at("a", 0.1, 99), run_at("b", 0.2, 10), run_at("c", 0.1, 10), run_at("d", 0.1, 10)})};
  now[0].comparisons[0].runs[0].result.measured.frames[0].flip.reset();
  now[0].comparisons[0].runs[2].result.status = Status::failed;
  const Changes found = changes_since(old, now);
  EXPECT_THAT(found.changes,
              AllOf(ElementsAre(testing::Field(&Change::measure, "flip"), testing::Field(&Change::measure, "status")),
                    testing::Each(testing::Field(&Change::kind, ChangeKind::regression))));
  EXPECT_THAT(found.notes, ElementsAre(HasSubstr("flip is not compared"), HasSubstr("frames_in_flight"),
                                       HasSubstr("d is not in the baseline")));
}

TEST(Report, NamesEveryRivalThatAVerdictOrATrendLacks) {
  Results results = results_of({run_at("a", 0.1, 10, true), run_at("b", 0.2, 30, true),
                                run_at("bare", 0.1, 1, true, 0.2), run_at("late", 0, 0, true)});
  results.comparisons[0].runs[3].result = {Status::timed_out, "slow"};
  EXPECT_THAT(report_text(results), AllOf(HasSubstr("at least 3 +-"), HasSubstr("Left out: bare (its coverage"),
                                          HasSubstr("; late (timed_out: slow)")));
  results.comparisons.push_back(results.comparisons[0]);
  for (int seed = 1; Comparison& comparison : results.comparisons)
    comparison.swept = {{"seed", std::to_string(seed++)}};
  const Trend trend = trends_in(results).at(0);
  EXPECT_THAT(table_text(trend.table),
              AllOf(testing::ContainsRegex("bare +no"), testing::ContainsRegex("late +no +timed_out")));
  EXPECT_THAT(trend.charts.at(0).svg, testing::ContainsRegex("circle[^>]*fill=.white"));
}

TEST(Tables, KeepWordsAsTextAndNumbersUnrounded) {
  const Table table{"t",
                    "50% of\n\\all",
                    {"name", "ms"},
                    {{"=1+1", Cell::estimate(Estimate{12345.678, 0, 3}, Bound::at_most)},
                     {"[<b>$_&#{}^~\\x", Cell::missing("not reached")}}};
  EXPECT_THAT(read_csv(table_csv(table), "table"), ElementsAre(ElementsAre("name", "ms", "ms_margin", "ms_note"),
                                                               ElementsAre("'=1+1", "12345.678", "0", "at most"),
                                                               ElementsAre("[<b>$_&#{}^~\\x", "", "", "not reached")));
  EXPECT_THAT(
      table_latex(table),
      AllOf(
          HasSubstr(
              R"({[}\textless{}b\textgreater{}\$\_\&\#\{\}\textasciicircum{}\textasciitilde{}\textbackslash{}x & not reached \\)"),
          HasSubstr(R"($\leq$ 12.3k $\pm$ 0)"), Not(HasSubstr("\\all"))));
}

TEST(Gallery, EmbedsDefaultRunsFirstAndLinksWhatPassesItsBudget) {
  const TempFolder folder;
  Results results = results_of({run_at("a", 0.1, 9), run_at("a", 0.2, 5, true)});
  results.folders = {folder.path()};
  results.comparisons[0].shots = {{}};
  for (forestlod::Run& run : results.comparisons[0].runs) {
    run.picture_stem = "images/" + std::to_string(run.number);
    folder.write(picture_file(run.picture_stem, 0), "Man");
  }
  const Json pictures = galleries_of(results, 5)[0][0]["pictures"];
  EXPECT_EQ(pictures[0]["views"]["colour"], "images/1-tick000.png");
  EXPECT_EQ(pictures[1]["views"]["colour"], "data:image/png;base64,TWFu");
}

}  // namespace
}  // namespace forestlod
