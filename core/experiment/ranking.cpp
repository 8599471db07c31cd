#include "core/experiment/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace forestlod {
namespace {

double flip_of(const Run* run) { return *run->mean(&FrameResult::flip); }
double time_of(const Run* run) { return *run->mean(&FrameResult::trees_ms); }

/// Times that are closer than this tie, however steady their repeats: one process differs from the next by as much.
constexpr double least_difference = 0.03;

/// The cheapest of those that reach `flip`, or null.
const Run* cheapest_at(const Front& front, double flip) {
  const auto coarser = std::ranges::upper_bound(front.runs, flip, {}, flip_of);
  return coarser == front.runs.begin() ? nullptr : *std::prev(coarser);
}

double ranking_flip(std::vector<Front> fronts) {
  // A technique with nothing to tune may alias more than any level of the others errs.
  const auto fixed = [](const Front& front) { return !front.runs.front()->tunable; };
  if (!std::ranges::all_of(fronts, fixed)) std::erase_if(fronts, fixed);
  double all_reach = 0;
  double all_span = std::numeric_limits<double>::infinity();
  double worst_default = 0;
  for (const Front& front : fronts) {
    all_reach = std::max(all_reach, flip_of(front.runs.front()));
    all_span = std::min(all_span, flip_of(front.runs.back()));
    worst_default = std::max(worst_default, front.default_flip);
  }
  return std::max(all_reach, std::min(worst_default, all_span));
}

}  // namespace

std::string exclusion(const Run& run) {
  if (!run.ok()) return std::string(name_of(run.result.status, status_names)) + ": " + run.result.reason;
  if (run.result.draws_interaction == false) return std::string(no_interaction);
  if (!run.result.measured.errors_missing.empty()) return run.result.measured.errors_missing;
  if (!run.mean(&FrameResult::flip) || !run.mean(&FrameResult::trees_ms)) return "no tree was in view";
  const Reading leaves = run.mean(&FrameResult::coverage);
  const double coverage = leaves ? *leaves : run.mean(&FrameResult::wood_coverage).value_or(1);
  if (coverage >= 0.8 && coverage <= 1.2) return "";
  return leaves ? "its coverage is outside 0.8 to 1.2"
                : "there are no leaves, and its wood_coverage is outside 0.8 to 1.2";
}

std::vector<Front> pareto_fronts(std::span<const Run> runs) {
  std::vector<Front> fronts;
  for (const Run& run : runs) {
    if (!exclusion(run).empty()) continue;
    if (fronts.empty() || fronts.back().series != run.series) fronts.push_back({run.series});
    fronts.back().runs.push_back(&run);
  }
  for (Front& front : fronts) {
    std::vector<const Run*> all = std::exchange(front.runs, {});
    std::ranges::sort(all, {}, [](const Run* run) { return std::pair(flip_of(run), time_of(run)); });
    front.default_flip = flip_of(all.front());
    for (const Run* run : all) {
      if (run->variant.is_default) front.default_flip = flip_of(run);
      front.has_default |= run->variant.is_default;
      if (front.runs.empty() || time_of(run) < time_of(front.runs.back())) front.runs.push_back(run);
    }
  }
  return fronts;
}

std::optional<Cost> cost_at(const Front& front, double flip) {
  const Run* finer = cheapest_at(front, flip);
  if (finer == nullptr) return std::nullopt;
  const Estimate from = finer->trees_ms().value();
  if (finer == front.runs.back()) return Cost{from, finer->tunable && flip_of(finer) < flip};
  const Run* coarser = *std::next(std::ranges::find(front.runs, finer));
  const Estimate to = coarser->trees_ms().value();
  const double share = (flip - flip_of(finer)) / (flip_of(coarser) - flip_of(finer));
  // Cost falls by ratios as error grows, so a straight line would overcharge a sweep for its gaps.
  const double ms =
      to.value > 0 ? from.value * std::pow(to.value / from.value, share) : std::lerp(from.value, to.value, share);
  return Cost{{ms, std::lerp(from.standard_error, to.standard_error, share), std::min(from.repeats, to.repeats)}};
}

Ranking rank(std::span<const Run> runs) {
  const std::vector<Front> fronts = pareto_fronts(runs);
  if (fronts.empty()) return {};
  Ranking ranking{ranking_flip(fronts)};
  for (const Front& front : fronts) {
    if (const auto cost = cost_at(front, *ranking.flip)) {
      ranking.places.push_back({1, front.series, *cost, cheapest_at(front, *ranking.flip)});
    } else {
      ranking.not_reached.push_back(front.series);
    }
  }
  std::ranges::stable_sort(ranking.places, {}, [](const Place& place) { return place.cost.trees_ms.value; });
  const Place* leader = &ranking.places.front();
  for (int position = 1; Place& place : ranking.places) {
    const bool tied = !differ(leader->cost.trees_ms, place.cost.trees_ms, ranking.places.size() - 1, least_difference);
    place.rank = tied ? leader->rank : position;
    if (!tied) leader = &place;
    ++position;
  }
  return ranking;
}

}  // namespace forestlod
