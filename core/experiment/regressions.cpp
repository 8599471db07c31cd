#include "core/experiment/regressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/experiment/verdict.hpp"

namespace forestlod {
namespace {

/// Two sittings of one machine differ by more than the repeats within one.
constexpr double least_time_change = 0.1;
/// A change this large is judged as if its run were the only one, so that a large experiment cannot hide it.
constexpr double large_time_change = 0.25;
constexpr double least_count_change = 0.01;

/// How far a measure's mean may move, and the value that is best.
struct Tolerance {
  std::string_view key;
  double absolute = 0;
  double share = 0;
  double best = 0;
};

constexpr std::array<Tolerance, 10> tolerances{{{"flip", same_error},
                                                {"pop", same_error},
                                                {"flicker", same_error},
                                                {"coverage", 0.01, 0, 1},
                                                {"wood_coverage", 0.02, 0, 1},
                                                {"leaves_kept", 0.01, 0, 1},
                                                {"triangles", 0, least_count_change},
                                                {"fragments", 0, least_count_change},
                                                {"shadow_triangles", 0, least_count_change},
                                                {"shadow_fragments", 0, least_count_change}}};

bool same_ticks(const Run& a, const Run& b) {
  return std::ranges::equal(a.frames(), b.frames(), {}, &FrameResult::tick, &FrameResult::tick);
}

bool same_view(const Comparison& a, const Comparison& b) {
  return a.size_px == b.size_px && a.aa.method == b.aa.method && a.aa.covers_by_alpha() == b.aa.covers_by_alpha() &&
         (a.trees == b.trees || a.trees == 0 || b.trees == 0);
}

/// Empty if the times of the two may be compared.
std::string why_untimed(const Results& old, const Results& now) {
  if (!old.machine.is_like(now.machine))
    return fmt::format("the machines or drivers differ: {} and {}", old.machine.description(),
                       now.machine.description());
  if (old.frames_in_flight != now.frames_in_flight) return "frames_in_flight differs";
  return old.repeats > 1 && now.repeats > 1 ? "" : "one repeat gives no interval";
}

ChangeKind kind_of(bool is_worse) { return is_worse ? ChangeKind::regression : ChangeKind::improvement; }

/// A run and what holds it.
struct Entry {
  const Results* results;
  const Comparison* comparison;
  const Run* run;

  std::string name() const { return fmt::format("{}: {}", comparison->name(), run->name()); }
};

/// By experiment, then name. With `one_experiment`, its name is left out.
std::multimap<std::string, Entry> entries_of(std::span<const Results> all, bool one_experiment) {
  std::multimap<std::string, Entry> entries;
  for (const Results& results : all) {
    for (const Comparison& comparison : results.comparisons) {
      for (const Run& run : comparison.runs) {
        const Entry entry{&results, &comparison, &run};
        entries.emplace((one_experiment ? "" : results.name + ": ") + entry.name(), entry);
      }
    }
  }
  return entries;
}

class Comparer {
 public:
  explicit Comparer(size_t runs) : runs_(runs) {}

  void compare(const Entry& old, const Entry& now) {
    const Run& before = *old.run;
    const Run& after = *now.run;
    if (!same_view(*old.comparison, *now.comparison) || (before.ok() && after.ok() && !same_ticks(before, after)))
      return note(now.comparison->name() + " is not compared, since its size, aa, number of trees or frames differ.");
    ++found.runs_compared;
    now_ = &now;
    if (const Status status = after.result.status; status != before.result.status) {
      const bool is_worse = before.ok() || status == Status::failed;
      add("status", {}, {}, is_worse || after.ok() ? kind_of(is_worse) : ChangeKind::unsettled,
          fmt::format("{} became {}", name_of(before.result.status, status_names), name_of(status, status_names)));
    }
    if (!before.ok() || !after.ok()) return;
    for (const Tolerance& tolerance : tolerances) {
      const Measure measure = std::ranges::find(all_measures, tolerance.key, &NamedMeasure::key)->member;
      check(tolerance, before.mean(measure), after.mean(measure));
    }
    check({"gpu_bytes", 0, least_count_change}, before.result.gpu_bytes.total(), after.result.gpu_bytes.total());
    if (const std::string why = why_untimed(*old.results, *now.results); !why.empty())
      return note(fmt::format("Times are not compared, since {}.", why));
    check_time(before.trees_ms().value(), after.trees_ms().value());
  }

  void note(const std::string& line) {
    if (std::ranges::count(found.notes, line) == 0) found.notes.push_back(line);
  }

  Changes found;

 private:
  void add(std::string_view measure, Reading before, Reading after, ChangeKind kind, std::string remark = "") {
    found.changes.push_back(
        {now_->comparison->name(), now_->run->name(), std::string(measure), before, after, std::move(remark), kind});
  }

  void check(const Tolerance& tolerance, Reading before, Reading after) {
    if (before && !after) note(fmt::format("{} is not compared where only the baseline has it.", tolerance.key));
    if (!before || !after || std::abs(*after - *before) <= tolerance.absolute + tolerance.share * *before) return;
    add(tolerance.key, before, after, kind_of(std::abs(*after - tolerance.best) > std::abs(*before - tolerance.best)));
  }

  void check_time(const Estimate& before, const Estimate& after) {
    if (!differ({before.value}, {after.value}, 1, least_time_change)) return;
    const bool settled = differ(before, after, runs_, least_time_change) || differ(before, after, 1, large_time_change);
    add("trees_ms", before.value, after.value, settled ? kind_of(after.value > before.value) : ChangeKind::unsettled);
  }

  size_t runs_;
  const Entry* now_ = nullptr;
};

}  // namespace

bool Changes::has_regression() const { return std::ranges::count(changes, ChangeKind::regression, &Change::kind) > 0; }

Changes changes_since(std::span<const Results> baseline, std::span<const Results> now) {
  const auto one_name = [](std::span<const Results> all) {
    return std::ranges::count(all, all.front().name, &Results::name) == std::ssize(all);
  };
  const auto olds = entries_of(baseline, one_name(baseline) && one_name(now));
  const auto news = entries_of(now, one_name(baseline) && one_name(now));
  Comparer comparer(news.size());
  for (const auto& [key, entry] : news) {
    const auto [first, end] = olds.equal_range(key);
    const auto alike = std::find_if(
        first, end, [&](const auto& old) { return old.second.results->machine == entry.results->machine; });
    if (first == end) {
      comparer.note(key + " is not in the baseline.");
    } else {
      comparer.compare((alike != end ? alike : first)->second, entry);
    }
  }
  for (const auto& [key, entry] : olds) {
    if (!news.contains(key)) comparer.note(key + " is only in the baseline.");
  }
  if (comparer.found.runs_compared == 0) {
    throw InputError(fmt::format("--baseline: no run is in both results. {}",
                                 comparer.found.notes.empty() ? "" : comparer.found.notes.back()));
  }
  std::ranges::stable_sort(comparer.found.changes, {}, &Change::kind);
  return std::move(comparer.found);
}

}  // namespace forestlod
