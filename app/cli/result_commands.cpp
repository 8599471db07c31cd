// The commands that read result folders.

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/experiment/figure/figure.hpp"
#include "core/experiment/merge.hpp"
#include "core/experiment/report/gather.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/report/tables.hpp"

namespace forestlod::cli {
namespace {

std::vector<Results> merged_from(const std::vector<std::string>& folders) {
  return merge(find_results({folders.begin(), folders.end()}));
}

/// Those of `comparisons` whose `member` is `wanted`, if that is given.
void keep_named(std::vector<Comparison>& comparisons, std::string Comparison::* member, const Options::Text& wanted,
                std::string_view kind) {
  if (!wanted) return;
  std::vector<std::string_view> names;
  for (const Comparison& comparison : comparisons) {
    if (std::ranges::count(names, comparison.*member) == 0) names.emplace_back(comparison.*member);
  }
  if (std::ranges::count(names, *wanted) == 0)
    throw InputError(fmt::format("--{}: {}", kind, unknown_name(kind, *wanted, names)));
  std::erase_if(comparisons, [&](const Comparison& comparison) { return comparison.*member != *wanted; });
}

/// A name is a run's, or a series' or a technique's, which stands for its default runs.
std::vector<const Run*> runs_named(const Comparison& comparison, const std::vector<std::string>& names) {
  if (names.empty()) return comparison.default_runs();
  std::vector<std::string> known;
  known.reserve(comparison.runs.size());
  for (const Run& run : comparison.runs) known.push_back(run.name());
  std::vector<const Run*> runs;
  for (const std::string& name : names) {
    const size_t before = runs.size();
    if (const auto exact = std::ranges::find(comparison.runs, name, &Run::name); exact != comparison.runs.end()) {
      if (!exact->ok())
        throw InputError(fmt::format("--technique: {} has no pictures: {}", name, exact->result.reason));
      runs.push_back(&*exact);
      continue;
    }
    std::ranges::copy_if(comparison.default_runs(), std::back_inserter(runs),
                         [&](const Run* run) { return run->series == name || run->variant.technique == name; });
    if (runs.size() == before && name != "reference")
      throw InputError("--technique: " +
                       unknown_name("run", name, std::vector<std::string_view>(known.begin(), known.end())));
  }
  return runs;
}

Rect inset_from(const std::string& text, glm::ivec2 size_px) {
  const std::string place = "--inset " + text;
  const JsonNode list = JsonNode::from_argument("[" + text + "]", place);
  if (!list.is_array()) throw InputError(place + ": expected X,Y,SIDE in pixels from the top left, such as 200,80,48");
  const std::vector<JsonNode> numbers = list.items(3, 3);
  const double side = numbers[2].integer({2, static_cast<double>(std::min(size_px.x, size_px.y))});
  return {{numbers[0].integer({0, size_px.x - side}), numbers[1].integer({0, size_px.y - side})}, {side, side}};
}

/// The trees with a margin, grown to hold `insets` and to be neither very tall nor very flat.
Rect area_of(const Shot& shot, glm::ivec2 size_px, std::span<const Rect> insets) {
  glm::dvec2 low = shot.corner;
  glm::dvec2 high = shot.corner + shot.size;
  for (const Rect& inset : insets) {
    low = glm::min(low, inset.corner);
    high = glm::max(high, inset.corner + inset.size);
  }
  const glm::dvec2 size = high - low;
  const glm::dvec2 margin = glm::ceil(glm::max(glm::dvec2(size.y, size.x / 2) * 0.7 - size, size * 0.1) / 2.0);
  low = glm::clamp(low - margin, glm::dvec2(0), glm::dvec2(size_px - 1));
  return {low, glm::clamp(high + margin, low + 1.0, glm::dvec2(size_px)) - low};
}

}  // namespace

int report(const Options& options, const Registry& /*registry*/) {
  std::vector<Results> parts = merged_from(options.folders);
  std::optional<Changes> changes;
  if (!options.baselines.empty()) changes = changes_since(merged_from(options.baselines), parts);
  std::string text;
  for (const Results& part : parts) text += fmt::format("{}: {}\n", part.name, report_text(part));
  if (parts.size() > 1)
    text += fmt::format(
        "These {} sets of results are of different experiments, machines or sittings, and are ranked apart.\n\n",
        parts.size());
  if (changes) text += table_text(changes_table(*changes)) + "\n";
  const std::filesystem::path folder = gather_report(std::move(parts), options.out, changes ? &*changes : nullptr);
  fmt::println("{}Report: {}", text, absolute(folder / "report.html").string());
  return changes && changes->has_regression() ? 1 : 0;
}

int figure(const Options& options, const Registry& /*registry*/) {
  const auto extension = std::ranges::find(sheet_extensions, lower_extension(options.out));
  if (extension == sheet_extensions.end())
    throw InputError(fmt::format("-o: {} must end in .pdf, .svg or .png", options.out));
  if (options.insets.size() > max_insets) throw InputError(fmt::format("--inset: at most {} fit", max_insets));
  std::vector<Results> parts = merged_from({options.input});
  if (parts.size() > 1)
    throw InputError(fmt::format("{}: holds {} sets of results; name one, such as {}", options.input, parts.size(),
                                 parts[0].folders[0].string()));
  Results& results = parts.front();
  keep_named(results.comparisons, &Comparison::scene, options.scene, "scene");
  keep_named(results.comparisons, &Comparison::path, options.path, "path");
  if (results.comparisons.empty() || results.comparisons.front().shots.empty())
    throw InputError(options.input + ": holds no pictures");
  const Comparison& comparison = results.comparisons.front();
  const double wanted_tick = along_from(options) * comparison.shots.back().tick;
  const Shot& shot = *std::ranges::min_element(comparison.shots, {},
                                               [&](const Shot& each) { return std::abs(each.tick - wanted_tick); });
  const std::vector<const Run*> runs = runs_named(comparison, options.techniques);
  if (runs.empty()) throw InputError(fmt::format("{}: no run of {} has pictures", options.input, comparison.name()));

  std::vector<Rect> insets;
  insets.reserve(options.insets.size());
  for (const std::string& text : options.insets) insets.push_back(inset_from(text, comparison.size_px));
  const Rect area = area_of(shot, comparison.size_px, insets);
  const std::vector<Panel> panels = panels_of(results, comparison, shot, runs);
  if (insets.empty()) insets = choose_insets(panels, area);
  check_output_file(options, *extension);
  write_file(options.out,
             draw_figure(panels, area, insets, static_cast<SheetFormat>(extension - sheet_extensions.begin())));
  std::string line = fmt::format("{}: {}, at {:.1f} s", options.out, comparison.name(),
                                 static_cast<double>(shot.tick) / ticks_per_second);
  for (const Rect& inset : insets)
    line += fmt::format(" --inset {},{},{}", inset.corner.x, inset.corner.y, inset.size.x);
  fmt::println("{}", line);
  if (results.comparisons.size() > 1) print_note("There are other comparisons; --scene and --path choose one.");
  return 0;
}

}  // namespace forestlod::cli
