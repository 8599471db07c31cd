#include "core/experiment/ranking.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "core/experiment/verdict.hpp"
#include "tests/experiment/made_up_results.hpp"

namespace forestlod {
namespace {

TEST(Statistics, MatchNumPyAndStudentsTable) {
  const Summary summary = summarise({7, 1, 4, 2}).value();
  EXPECT_DOUBLE_EQ(summary.mean, 3.5);
  EXPECT_DOUBLE_EQ(summary.median, 3);
  EXPECT_DOUBLE_EQ(summary.p95, 6.55);
  EXPECT_FALSE(summarise({}));
  EXPECT_FALSE(estimate_of({1}).margin());
  EXPECT_NEAR(*estimate_of({1, 2, 3}).margin(), 4.303 / std::sqrt(3), 1e-3);
  EXPECT_NEAR(*estimate_of({1, 1, 1, 2, 3, 3, 3}).margin(), 2.447 / std::sqrt(7), 1e-3);
}

TEST(Statistics, WelchsTestTurnsAtThePublishedPoints) {
  // Equal spreads and three repeats each give four degrees of freedom: 2.776 at 5%, and 4.604 at 1%.
  const auto differs_at = [](double t, size_t tests) {
    const double slower = 100 * std::exp(t * 0.01 * std::sqrt(2.0));
    return differ({100, 1, 3}, {slower, slower / 100, 3}, tests, 0);
  };
  EXPECT_FALSE(differs_at(2.77, 1));
  EXPECT_TRUE(differs_at(2.78, 1));
  EXPECT_FALSE(differs_at(4.60, 5));
  EXPECT_TRUE(differs_at(4.61, 5));
}

std::vector<double> noisy_repeats(std::mt19937& random, double ms, double noise, int count) {
  std::vector<double> repeats(static_cast<size_t>(count));
  for (double& repeat : repeats) repeat = ms * std::exp(std::normal_distribution(0.0, noise)(random));
  return repeats;
}

TEST(Statistics, ARatiosIntervalHoldsTheTruthAboutNineteenTimesInTwenty) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  int held = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Estimate slow = estimate_of(noisy_repeats(random, 30, 0.03, 5));
    const Estimate ratio = ratio_of(slow, estimate_of(noisy_repeats(random, 10, 0.05, 5))).value();
    held += std::abs(ratio.value - 3) <= ratio.margin() ? 1 : 0;
  }
  EXPECT_THAT(held, testing::AllOf(testing::Ge(930), testing::Le(985)));
  EXPECT_FALSE(ratio_of({5, 0.1, 3}, {0.1, 0.1, 3}));
}

/// Of 1,000 trials, how many end in a tie of all. The last technique is `slowdown` times as slow as the others.
int ties_among(int techniques, double slowdown, double noise, int repeats) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  int ties = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Runs runs;
    for (int index = 1; index <= techniques; ++index) {
      const std::vector<double> times = noisy_repeats(random, index == techniques ? 10 * slowdown : 10, noise, repeats);
      runs.push_back(run_at(std::to_string(index), 0.1, estimate_of(times).value));
      runs.back().repeat_trees_ms = times;
    }
    ties += rank(runs).places.back().rank == 1 ? 1 : 0;
  }
  return ties;
}

TEST(Ranking, EqualTechniquesTieAtAnyNoise) {
  for (const int techniques : {2, 6}) {
    for (const int repeats : {3, 5}) {
      for (const double noise : {0.005, 0.03, 0.1})
        EXPECT_GE(ties_among(techniques, 1, noise, repeats), 900) << techniques << " " << repeats << " " << noise;
    }
  }
}

TEST(Ranking, OneThatIsAFifthSlowerDoesNotTie) {
  EXPECT_LE(ties_among(2, 1.2, 0.03, 3), 50);
  EXPECT_LE(ties_among(2, 1.2, 0.05, 5), 50);
  EXPECT_LE(ties_among(6, 1.2, 0.03, 5), 50);
}

TEST(Verdict, NamesEachWinnerOrATie) {
  Runs runs{run_at("fast", 0.2, 10, true), run_at("small", 0.1, 90),         run_at("small", 0.2, 50, true),
            run_at("small", 0.4, 5),       run_at("true", 0.1005, 70, true), run_at("bare", 0.01, 1, true, 0.1)};
  for (size_t index = 0; const size_t bytes : {500U, 400U, 300U, 10U, 900U, 1U})
    runs[index++].result.gpu_bytes.textures = bytes;
  const Verdict verdict = verdict_on(runs);
  EXPECT_THAT(verdict.fastest, testing::ElementsAre(runs.data()));
  EXPECT_THAT(verdict.smallest, testing::ElementsAre(&runs[2]));
  EXPECT_THAT(verdict.most_faithful, testing::ElementsAre(&runs[1], &runs[4]));
}

TEST(Ranking, InterpolatesOnTheFrontAndNeverBeyondIt) {
  const Runs runs{run_at("a", 0.1, 40), run_at("a", 0.15, 90), run_at("a", 0.2, 20)};
  const Front front = pareto_fronts(runs).at(0);
  EXPECT_EQ(front.runs.size(), 2);
  EXPECT_FALSE(cost_at(front, 0.09));
  EXPECT_NEAR(cost_at(front, 0.15)->trees_ms.value, std::sqrt(40 * 20), 1e-9);
  EXPECT_FALSE(cost_at(front, 0.2)->upper_bound);
  EXPECT_EQ(cost_at(front, 0.3)->trees_ms.value, 20);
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

TEST(Ranking, TiesWithinNoise) {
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
    RC_ASSERT((cost ? cost->trees_ms.value <= last_ms : last_ms == 1000));
    last_ms = cost ? cost->trees_ms.value : last_ms;
  }
}

}  // namespace
}  // namespace forestlod
