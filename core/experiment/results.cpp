#include "core/experiment/results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/experiment/image_measures.hpp"

namespace forestlod {
namespace {

constexpr double flagged_drift = 0.1;

Reading spread_of(std::vector<double> values) {
  if (values.size() < 2) return std::nullopt;
  const Summary all = summarise(std::move(values)).value();
  return ratio(all.max - all.min, std::abs(all.mean));
}

}  // namespace

std::optional<Estimate> Run::trees_ms() const {
  return repeat_trees_ms.empty() ? std::nullopt : std::optional(estimate_of(repeat_trees_ms));
}

Reading Run::drift() const { return spread_of(repeat_trees_ms); }

std::string Comparison::reference_stem() const { return fmt::format("images/{}-reference", number); }

Reading Comparison::drift() const {
  std::vector<std::vector<double>> shares_by_repeat;
  for (const Run& run : runs) {
    const auto time = run.trees_ms();
    if (!time || time->value <= 0) continue;
    shares_by_repeat.resize(std::max(shares_by_repeat.size(), time->repeats));
    for (size_t repeat = 0; repeat < time->repeats; ++repeat)
      shares_by_repeat[repeat].push_back(run.repeat_trees_ms[repeat] / time->value);
  }
  std::vector<double> paces(shares_by_repeat.size());
  std::ranges::transform(shares_by_repeat, paces.begin(), [](const auto& shares) { return summarise(shares)->median; });
  return spread_of(std::move(paces));
}

std::vector<std::string> Comparison::series_names() const {
  std::vector<std::string> names;
  for (const Run& run : runs) {
    if (names.empty() || names.back() != run.series) names.push_back(run.series);
  }
  return names;
}

std::vector<const Run*> Comparison::default_runs() const {
  std::vector<const Run*> chosen;
  for (const Run& run : runs) {
    if (!run.ok()) continue;
    if (chosen.empty() || chosen.back()->series != run.series) chosen.push_back(&run);
    if (run.variant.is_default) chosen.back() = &run;
  }
  return chosen;
}

size_t Results::run_count() const {
  size_t count = 0;
  for (const Comparison& comparison : comparisons) count += comparison.runs.size();
  return count;
}

std::vector<std::string> Results::caveats() const {
  std::vector<std::string> lines;
  if (machine.software) {
    lines.emplace_back(
        "Times are from a software driver and say little about a GPU. It charges mesh shaders several times more a "
        "triangle than vertex shaders, so across raster paths trust the counts and errors, which hold on any device.");
  }
  if (const std::string& name = machine.name; name.find("H100") != name.npos || name.find("H200") != name.npos) {
    lines.emplace_back(
        "This GPU is built for compute: an H100 or H200 has run fragment shaders 30 times slower than compute shaders. "
        "Its times overstate the cost of fragments, and settle nothing between compute and raster paths.");
  }
  if (machine.validated) lines.emplace_back("Validation was on, which slows every frame. Do not publish these times.");
  size_t lost = 0;
  for (const Comparison& comparison : comparisons) {
    for (const Run& run : comparison.runs) lost += run.ok() || run.result.status == Status::unsupported ? 0U : 1U;
  }
  if (lost > 0) lines.push_back(fmt::format("Runs that failed or timed out, and so are in no verdict: {}.", lost));
  if (run_count() < planned_runs) {
    lines.push_back(fmt::format(
        "These are {} of the experiment's {} runs, so a verdict may lack a technique. `report` merges shards.",
        run_count(), planned_runs));
  }
  if (!std::ranges::all_of(comparisons, &Comparison::interleaved)) {
    lines.emplace_back(
        "Some runs that are ranked together were timed in different shards, so a slow spell of one machine did not "
        "fall on all alike.");
  }
  for (const Comparison& comparison : comparisons) {
    if (const double drift = comparison.drift().value_or(0); drift > flagged_drift) {
      lines.push_back(fmt::format(
          "Drift in {}: one repeat was {:.0f}% slower than another. The machine was busy, or its clocks changed.",
          comparison.name(), drift * 100));
    }
  }
  return lines;
}

std::optional<std::filesystem::path> Results::find_picture(const std::string& file) const {
  for (const std::filesystem::path& folder : folders) {
    if (is_regular_file(folder / file)) return folder / file;
  }
  return std::nullopt;
}

}  // namespace forestlod
