#include "core/experiment/merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/experiment/result_files.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

void find_summaries(const fs::path& folder, int depth, std::vector<fs::path>& found) {
  if (exists(folder / "summary.json")) return found.push_back(folder);
  if (exists(folder / ".state") && !exists(folder / "report.html"))
    throw InputError(fmt::format("{}: its experiment has not finished; run it again to continue it", folder.string()));
  if (depth == 0) return;
  std::vector<fs::path> inside(fs::directory_iterator(folder), {});
  std::ranges::sort(inside);
  for (const fs::path& entry : inside) {
    if (is_directory(entry)) find_summaries(entry, depth - 1, found);
  }
}

template <class Numbered>
auto* with_number(Numbered& items, size_t number) {
  const auto found = std::ranges::find_if(items, [&](const auto& item) { return item.number == number; });
  return found == items.end() ? nullptr : &*found;
}

bool can_join(const Results& whole, const Results& part) {
  if (whole.design != part.design || whole.machine != part.machine) return false;
  return std::ranges::all_of(part.comparisons, [&](const Comparison& comparison) {
    const Comparison* held = with_number(whole.comparisons, comparison.number);
    return held == nullptr || std::ranges::all_of(comparison.runs, [&](const Run& run) {
             const Run* twin = with_number(held->runs, run.number);
             return twin == nullptr || !twin->ok() || !run.ok() || twin->repeat_trees_ms == run.repeat_trees_ms;
           });
  });
}

/// Returns whether `whole` gained a run.
bool join(Comparison& whole, Comparison part) {
  const bool was_timed = std::ranges::any_of(whole.runs, &Run::ok);
  bool gained = false;
  for (Run& run : part.runs) {
    Run* twin = with_number(whole.runs, run.number);
    if (twin != nullptr && (twin->ok() || !run.ok())) continue;
    gained = true;
    if (run.ok() && (was_timed || !part.interleaved)) whole.interleaved = false;
    (twin != nullptr ? *twin : whole.runs.emplace_back()) = std::move(run);
  }
  if (whole.shots.empty()) whole.shots = part.shots;
  std::ranges::sort(whole.runs, {}, &Run::number);
  return gained;
}

template <class Item>
void add_new(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
}

void join(Results& whole, Results part) {
  bool gained = false;
  for (Comparison& comparison : part.comparisons) {
    if (Comparison* held = with_number(whole.comparisons, comparison.number)) {
      gained |= join(*held, std::move(comparison));
    } else {
      whole.comparisons.push_back(std::move(comparison));
      gained = true;
    }
  }
  std::ranges::sort(whole.comparisons, {}, &Comparison::number);
  add_new(whole.folders, part.folders);
  if (!gained) return;
  whole.identity = digest_of(whole.identity, part.identity).hex();
  add_new(whole.notes, part.notes);
  add_new(whole.commands, part.commands);
  for (const auto& [name, seconds] : part.spent_s) add_to(whole.spent_s, name, seconds);
}

}  // namespace

std::vector<Results> find_results(const std::vector<fs::path>& folders) {
  constexpr int deepest = 3;
  std::vector<Results> all;
  for (const fs::path& folder : folders) {
    if (!is_directory(folder)) throw InputError(fmt::format("{}: not a folder; name a result folder", folder.string()));
    std::vector<fs::path> found;
    find_summaries(folder, deepest, found);
    if (found.empty())
      throw InputError(
          fmt::format("{}: holds no summary.json; `run` and `compare` make result folders", folder.string()));
    for (const fs::path& each : found) all.push_back(read_results(each));
  }
  return all;
}

std::vector<Results> merge(std::vector<Results> parts) {
  std::vector<Results> wholes;
  for (Results& part : parts) {
    const auto whole = std::ranges::find_if(wholes, [&](const Results& known) { return can_join(known, part); });
    if (whole == wholes.end()) {
      wholes.push_back(std::move(part));
    } else {
      join(*whole, std::move(part));
    }
  }
  return wholes;
}

}  // namespace forestlod
