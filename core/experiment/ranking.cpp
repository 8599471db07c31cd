#include "core/experiment/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace forestlod {
namespace {

double flip_of(const Run* run) { return *run->mean(&FrameResult::flip); }
double time_of(const Run* run) { return *run->mean(&FrameResult::trees_ms); }

Cost cost_of(const Run* run) { return {time_of(run), margin_of_mean(run->repeat_trees_ms)}; }

}  // namespace

std::string exclusion(const Run& run) {
  if (!run.ok()) return std::string(name_of(run.result.status, status_names)) + ": " + run.result.reason;
  if (!run.mean(&FrameResult::flip) || !run.mean(&FrameResult::trees_ms)) return "no tree was in view";
  const double coverage = run.mean(&FrameResult::coverage).value_or(1);
  return coverage < 0.8 || coverage > 1.2 ? "its coverage is outside 0.8 to 1.2" : "";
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
      if (front.runs.empty() || time_of(run) < time_of(front.runs.back())) front.runs.push_back(run);
    }
  }
  return fronts;
}

std::optional<Cost> cost_at(const Front& front, double flip) {
  const auto coarser = std::ranges::upper_bound(front.runs, flip, {}, flip_of);
  if (coarser == front.runs.begin()) return std::nullopt;
  const Run* finer = *std::prev(coarser);
  Cost cost = cost_of(finer);
  if (coarser == front.runs.end()) {
    cost.upper_bound = finer->tunable && flip_of(finer) < flip;
    return cost;
  }
  const Cost next = cost_of(*coarser);
  const double share = (flip - flip_of(finer)) / (flip_of(*coarser) - flip_of(finer));
  // Cost falls by ratios as error grows, so a straight line would overcharge a sweep for its gaps.
  cost.trees_ms = next.trees_ms > 0 ? cost.trees_ms * std::pow(next.trees_ms / cost.trees_ms, share)
                                    : std::lerp(cost.trees_ms, next.trees_ms, share);
  if (cost.margin_ms && next.margin_ms) cost.margin_ms = std::lerp(*cost.margin_ms, *next.margin_ms, share);
  return cost;
}

Ranking rank(std::span<const Run> runs) {
  const std::vector<Front> fronts = pareto_fronts(runs);
  if (fronts.empty()) return {};
  Ranking ranking{std::ranges::max_element(fronts, {}, &Front::default_flip)->default_flip};
  for (const Front& front : fronts) ranking.places.push_back({1, front.series, cost_at(front, *ranking.flip).value()});
  std::ranges::stable_sort(ranking.places, {}, [](const Place& place) { return place.cost.trees_ms; });
  for (size_t index = 1; index < ranking.places.size(); ++index) {
    const Place& ahead = ranking.places[index - 1];
    Place& place = ranking.places[index];
    const double margins = ahead.cost.margin_ms.value_or(0) + place.cost.margin_ms.value_or(0);
    place.rank = place.cost.trees_ms - ahead.cost.trees_ms <= margins ? ahead.rank : static_cast<int>(index) + 1;
  }
  return ranking;
}

}  // namespace forestlod
