#include "core/experiment/claim_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/experiment/ranking.hpp"

namespace forestlod {
namespace {

/// A quantity's value, or why it has none.
struct Found {
  std::optional<Estimate> value;
  std::string missing;
  /// A coarser setting than was run might cost less.
  bool upper_bound = false;
};

double reduce(const Summary& all, OverFrames reduction) {
  return std::array{all.mean, all.median, all.min, all.max, all.p95}.at(static_cast<size_t>(reduction));
}

Found find_in_run(const Comparison& comparison, const Quantity& quantity) {
  const auto run = std::ranges::find(comparison.runs, quantity.run, &Run::name);
  if (run == comparison.runs.end()) return {.missing = quantity.run + " is not among these results"};
  if (!run->ok()) return {.missing = fmt::format("{} is {}", quantity.run, name_of(run->result.status, status_names))};
  if (quantity.measure == "trees_ms" && quantity.reduction == OverFrames::mean) return {run->trees_ms()};
  if (const Reading value = value_in(*run, quantity)) return {Estimate{*value}};
  if (!quantity.measure.starts_with(statistic_prefix))
    return {.missing = fmt::format("{} has no {}", quantity.run, quantity.measure)};
  std::vector<std::string_view> known;
  for (const NamedSummary& statistic : run->statistics) known.emplace_back(statistic.name);
  return {.missing = unknown_name("statistic", quantity.measure.substr(statistic_prefix.size()), known)};
}

Found find_at_error(const Comparison& comparison, const std::string& series, const std::string& rival) {
  const std::vector<Front> fronts = pareto_fronts(comparison.runs);
  for (const std::string& name : {rival, series}) {
    if (std::ranges::count(fronts, name, &Front::series) == 0) return {.missing = "no run of " + name + " is ranked"};
  }
  const Front& rivals = *std::ranges::find(fronts, rival, &Front::series);
  if (!rivals.has_default) return {.missing = "the default run of " + rival + " is not ranked"};
  const double flip = rivals.default_flip;
  const auto cost = cost_at(*std::ranges::find(fronts, series, &Front::series), flip);
  if (!cost) return {.missing = fmt::format("no run of {} reaches a flip of {:.3f}; sweep finer", series, flip)};
  return {.value = cost->trees_ms, .upper_bound = cost->upper_bound};
}

Found find(const Quantity& quantity, const Claim& claim, const Results& results) {
  for (const Comparison& comparison : results.comparisons) {
    if (comparison.scene != quantity.scene || comparison.path != quantity.path) continue;
    return claim.at_error_of.empty() ? find_in_run(comparison, quantity)
                                     : find_at_error(comparison, quantity.run, claim.at_error_of);
  }
  return {.missing = quantity.scene + " is not among these results"};
}

bool is_device_time(const Quantity& quantity) {
  return quantity.measure.ends_with("_ms") && !is_host_time(quantity.measure);
}

bool holds(const Claim& claim, double value) {
  return value >= claim.at_least.value_or(value) && value <= claim.at_most.value_or(value);
}

ClaimCheck judge(const Claim& claim, const Found& ours, const Found& over) {
  for (const Found* found : {&ours, &over}) {
    if (!found->value) return {.remark = found->missing};
  }
  const std::optional<Estimate> figure = claim.over ? ratio_of(*ours.value, *over.value) : ours.value;
  if (!figure) return {.remark = "one side of the ratio cannot be told from 0"};
  const bool held = holds(claim, figure->value);
  const double margin = figure->margin().value_or(0);
  if (holds(claim, figure->value - margin) != held || holds(claim, figure->value + margin) != held)
    return {.ours = figure, .remark = "its interval spans the bound; more repeats may settle it"};
  // The true figure may be lower, or higher, than one that rests on a bound.
  const bool could_turn =
      (ours.upper_bound && holds(claim, 0) != held) || (over.upper_bound && holds(claim, 1e15) != held);
  if (could_turn) return {.ours = figure, .remark = "a sweep ends short of that error, so the figure is only a bound"};
  const bool unsure = claim.ours.measure.ends_with("_ms") && !figure->margin();
  return {held ? ClaimOutcome::reproduced : ClaimOutcome::not_reproduced, figure,
          unsure ? "this time has no interval" : ""};
}

}  // namespace

Reading value_in(const Run& run, const Quantity& quantity) {
  if (quantity.measure.starts_with(statistic_prefix)) {
    const auto found =
        std::ranges::find(run.statistics, quantity.measure.substr(statistic_prefix.size()), &NamedSummary::name);
    return found == run.statistics.end() ? Reading() : reduce(found->summary, quantity.reduction);
  }
  if (const auto figure = std::ranges::find(run_figure_names, quantity.measure); figure != run_figure_names.end()) {
    const GpuBytes& bytes = run.result.gpu_bytes;
    const std::array values{static_cast<double>(bytes.total()), static_cast<double>(bytes.geometry),
                            static_cast<double>(bytes.textures), run.result.build_s};
    return values.at(static_cast<size_t>(figure - run_figure_names.begin()));
  }
  const Measure measure = std::ranges::find(all_measures, quantity.measure, &NamedMeasure::key)->member;
  if (quantity.reduction == OverFrames::first) return run.frames().front().*measure;
  if (quantity.reduction == OverFrames::last) return run.frames().back().*measure;
  const auto all = run.summary(measure);
  return all ? Reading(reduce(*all, quantity.reduction)) : std::nullopt;
}

ClaimCheck check_claim(const Claim& claim, const Results& results) {
  const Found over = claim.over ? find(*claim.over, claim, results) : Found{Estimate{1}};
  ClaimCheck check = judge(claim, find(claim.ours, claim, results), over);
  const bool timed = is_device_time(claim.ours) || (claim.over && is_device_time(*claim.over));
  if (!timed || !check.ours || !(results.machine.software || results.machine.validated)) return check;
  const std::string here = check.outcome == ClaimOutcome::reproduced       ? "it holds there"
                           : check.outcome == ClaimOutcome::not_reproduced ? "it does not hold there"
                                                                           : check.remark;
  const char* cause = results.machine.software ? "a software driver" : "a validated run";
  return {ClaimOutcome::not_testable, check.ours, fmt::format("the times are from {}; {}", cause, here)};
}

}  // namespace forestlod
