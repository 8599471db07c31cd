#include "core/experiment/ranking.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace forestlod {
namespace {

using Runs = std::vector<forestlod::Run>;

forestlod::Run run_at(const std::string& series, double flip, double ms, bool is_default = false, double coverage = 1) {
  forestlod::Run run{
      .series = series, .variant = {.is_default = is_default}, .repeat_trees_ms = {ms - 0.1, ms, ms + 0.1}};
  run.result.measured.frames = {{.trees_ms = ms, .flip = flip, .coverage = coverage}};
  return run;
}

TEST(Statistics, MatchNumPyAndStudentsTable) {
  const Summary summary = summarise({7, 1, 4, 2}).value();
  EXPECT_DOUBLE_EQ(summary.mean, 3.5);
  EXPECT_DOUBLE_EQ(summary.median, 3);
  EXPECT_DOUBLE_EQ(summary.p95, 6.55);
  EXPECT_FALSE(summarise({}));
  EXPECT_FALSE(margin_of_mean({1}));
  EXPECT_NEAR(*margin_of_mean({1, 2, 3}), 4.303 / std::sqrt(3), 1e-3);
  EXPECT_NEAR(*margin_of_mean({1, 1, 1, 2, 3, 3, 3}), 2.447 / std::sqrt(7), 1e-3);
}

TEST(Ranking, InterpolatesOnTheFrontAndNeverBeyondIt) {
  const Runs runs{run_at("a", 0.1, 40), run_at("a", 0.15, 90), run_at("a", 0.2, 20)};
  const Front front = pareto_fronts(runs).at(0);
  EXPECT_EQ(front.runs.size(), 2);
  EXPECT_FALSE(cost_at(front, 0.09));
  EXPECT_NEAR(cost_at(front, 0.15)->trees_ms, std::sqrt(40 * 20), 1e-9);
  EXPECT_FALSE(cost_at(front, 0.2)->upper_bound);
  EXPECT_EQ(cost_at(front, 0.3)->trees_ms, 20);
  EXPECT_TRUE(cost_at(front, 0.3)->upper_bound);
}

TEST(Ranking, ComparesAtEqualErrorAndNotAtDefaults) {
  // b's default is the cheaper, but a is cheaper at b's error.
  const Runs runs{run_at("b", 0.2, 20, true), run_at("a", 0.1, 40, true), run_at("a", 0.2, 10)};
  const Ranking ranking = rank(runs);
  EXPECT_EQ(ranking.flip, 0.2);
  EXPECT_EQ(ranking.places.at(0).series, "a");
  EXPECT_EQ(ranking.places.at(1).rank, 2);
}

TEST(Ranking, StaysInsideTheSweepsWhenFullHasMoreErrorThanAllOfThem) {
  Runs runs{run_at("full", 0.5, 90, true), run_at("a", 0.1, 40), run_at("a", 0.3, 10, true),
            run_at("b", 0.15, 30, true), run_at("b", 0.2, 15)};
  runs[0].tunable = false;
  const Ranking ranking = rank(runs);
  EXPECT_EQ(ranking.flip, 0.2);
  EXPECT_EQ(ranking.places.at(0).series, "b");
  EXPECT_THAT(ranking.not_reached, testing::ElementsAre("full"));
}

TEST(Ranking, TiesDoNotChain) {
  const Runs runs{run_at("a", 0.1, 10), run_at("b", 0.1, 10.4), run_at("c", 0.1, 10.8)};
  EXPECT_EQ(rank(runs).places.at(2).rank, 3);
}

TEST(Ranking, ALeaflessTreeIsHeldToItsWood) {
  forestlod::Run run = run_at("a", 0.1, 1);
  run.result.measured.frames[0].wood_coverage = 0.3;
  EXPECT_EQ(exclusion(run), "");
  run.result.measured.frames[0].coverage.reset();
  EXPECT_THAT(exclusion(run), testing::HasSubstr("wood_coverage"));
}

TEST(Ranking, TiesWhereIntervalsOverlap) {
  const Runs runs{run_at("a", 0.1, 10), run_at("b", 0.1, 10.3), run_at("c", 0.1, 12)};
  EXPECT_THAT(rank(runs).places, testing::ElementsAre(testing::Field(&Place::rank, 1), testing::Field(&Place::rank, 1),
                                                      testing::Field(&Place::rank, 3)));
}

TEST(Ranking, LeavesOutThinSwollenAndFailedRuns) {
  Runs runs{run_at("thin", 0.1, 1, true, 0.79), run_at("swollen", 0.1, 1, true, 1.21), run_at("failed", 0.1, 1),
            run_at("fair", 0.1, 9, true, 0.81)};
  runs[2].result.status = Status::failed;
  ASSERT_EQ(rank(runs).places.size(), 1);
  EXPECT_EQ(rank(runs).places[0].series, "fair");
}

RC_GTEST_PROP(Ranking, MoreErrorNeverCostsMore, ()) {
  Runs runs;
  for (int count = *rc::gen::inRange(1, 8); count > 0; --count) {
    runs.push_back(run_at("a", *rc::gen::inRange(1, 10) / 10.0, *rc::gen::inRange(1, 100)));
  }
  const Front front = pareto_fronts(runs).at(0);
  double last_ms = 1000;
  for (int percent = 0; percent < 100; ++percent) {
    const auto cost = cost_at(front, percent / 100.0);
    RC_ASSERT((cost ? cost->trees_ms <= last_ms : last_ms == 1000));
    last_ms = cost ? cost->trees_ms : last_ms;
  }
}

}  // namespace
}  // namespace forestlod
