#include "core/experiment/report/sentences.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/experiment/report/table.hpp"
#include "core/experiment/verdict.hpp"

namespace forestlod {
namespace {

/// "X", or "a tie of X, Y and Z".
template <class Item>
std::string one_or_tie(const std::vector<Item>& winners, auto text_of) {
  std::string text = winners.size() > 1 ? "a tie of " : "";
  for (size_t index = 0; index < winners.size(); ++index)
    text += (index == 0 ? "" : index + 1 == winners.size() ? " and " : ", ") + text_of(winners[index]);
  return text;
}

std::string counts_of(const Place& place) {
  return fmt::format("{} draws {} triangles and {} fragments", place.run->name(),
                     Cell::number(place.run->mean(&FrameResult::triangles)).text,
                     Cell::number(place.run->mean(&FrameResult::fragments)).text);
}

/// Empty where both times are only bounds.
std::string lead_text(const Cost& first, const Cost& next) {
  const std::optional<Estimate> lead = ratio_of(next.trees_ms, first.trees_ms);
  if (!lead || (first.upper_bound && next.upper_bound)) return "";
  return fmt::format(", which takes {}{} times as long",
                     first.upper_bound  ? "at least "
                     : next.upper_bound ? "at most "
                                        : "",
                     Cell::estimate(lead).text);
}

/// The series that have no place in the ranking, each with its cause.
std::string left_out_text(const Comparison& comparison, const Ranking& ranking) {
  std::string text;
  for (const std::string& series : comparison.series_names()) {
    if (std::ranges::count(ranking.places, series, &Place::series) > 0) continue;
    const std::string cause = std::ranges::count(ranking.not_reached, series) > 0
                                  ? "no run reaches that flip"
                                  : exclusion(*std::ranges::find(comparison.runs, series, &Run::series));
    text += fmt::format("{}{} ({})", text.empty() ? "" : "; ", series, cause);
  }
  return text;
}

std::string fastest_text(const Ranking& ranking, bool software) {
  const Place& first = ranking.places.front();
  const auto next = std::ranges::find_if(ranking.places, [](const Place& place) { return place.rank > 1; });
  std::string text = one_or_tie(std::vector(ranking.places.begin(), next), [](const Place& place) {
    return fmt::format("{} ({}{} ms)", place.series, place.cost.upper_bound ? "at most " : "",
                       Cell::estimate(place.cost.trees_ms).text);
  });
  text += fmt::format(", at a flip of {:.3f}{}.", *ranking.flip, software ? " on a software driver" : "");
  if (next != ranking.places.end()) {
    text += " Next is " + next->series + lead_text(first.cost, next->cost) + ".";
    if (std::any_of(next, ranking.places.end(), [](const Place& place) { return place.cost.upper_bound; }))
      text += " Some rivals were not run at that much error, and may be cheaper there.";
  }
  if (first.cost.trees_ms.repeats < 2) text += " One repeat gives no interval, so this may be noise.";
  const auto other_path =
      std::ranges::find_if(ranking.places, [&](const Place& place) { return place.run->raster != first.run->raster; });
  if (software && other_path != ranking.places.end())
    text += fmt::format(" This is across raster paths, which such a driver charges unequally: {}; {}.",
                        counts_of(first), counts_of(*other_path));
  return text;
}

std::string faithful_text(const Run* run) {
  const Summary flip = run->summary(&FrameResult::flip).value();
  if (run->frames().size() == 1) return fmt::format("{} (flip {:.3f})", run->name(), flip.mean);
  return fmt::format("{} (flip {:.3f}, from {:.3f} to {:.3f} along the path)", run->name(), flip.mean, flip.min,
                     flip.max);
}

}  // namespace

std::vector<Finding> findings_on(const Comparison& comparison, bool software) {
  const Verdict verdict = verdict_on(comparison.runs);
  if (comparison.runs.empty()) return {};
  if (verdict.fastest.empty())
    return {{"No verdict", fmt::format("no run is ranked ({}).", exclusion(comparison.runs.front()))}};
  const auto size_text = [](const Run* run) {
    return fmt::format("{} ({} MB)", run->name(),
                       short_number(static_cast<double>(run->result.gpu_bytes.total()) / 1e6));
  };
  std::vector<Finding> findings{
      {"Fastest", fastest_text(verdict.ranking, software)},
      {"Smallest", one_or_tie(verdict.smallest, size_text) + ", of the runs that reach that flip."},
      {"Most faithful", one_or_tie(verdict.most_faithful, faithful_text) + "."}};
  if (pareto_fronts(comparison.runs).size() == 1)
    findings = {{"No verdict", fmt::format("only {} is ranked.", verdict.fastest.front()->series)}};
  if (const std::string left_out = left_out_text(comparison, verdict.ranking); !left_out.empty())
    findings.push_back({"Left out", left_out + "."});
  return findings;
}

std::string heading_of(const Comparison& comparison) {
  const std::string trees =
      comparison.trees == 0
          ? ""
          : fmt::format("{} tree{}, {} triangles at full detail, ", comparison.trees, comparison.trees == 1 ? "" : "s",
                        short_number(static_cast<double>(comparison.source_triangles)));
  return fmt::format("{}: {}{} x {}, aa {}{}", comparison.name(), trees, comparison.size_px.x, comparison.size_px.y,
                     name_of(comparison.aa.method, aa_names),
                     comparison.aa.covers_by_alpha() ? " with alpha-to-coverage" : "");
}

std::string conditions_of(const Results& results) {
  return fmt::format("{}, {} timing repeat{}", results.machine.description(), results.repeats,
                     results.repeats == 1 ? "" : "s; +- is a 95% interval");
}

}  // namespace forestlod
