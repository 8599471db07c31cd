#include "core/experiment/regressions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.hpp"
#include "core/experiment/verdict.hpp"

namespace forestlod {
namespace {

/// Two sittings of one machine differ by more than the repeats within one.
constexpr double least_time_change = 0.1;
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

class Comparer {
 public:
  explicit Comparer(size_t runs) : runs_(runs) {}

  void compare(const Results& old, const Results& now) {
    const bool timed = old.machine.is_like(now.machine) && old.repeats > 1 && now.repeats > 1;
    if (!timed) {
      note(old.machine.is_like(now.machine)
               ? "Times are not compared, since one repeat gives no interval."
               : fmt::format("Times are not compared, since the machines or drivers differ: {} and {}.",
                             old.machine.description(), now.machine.description()));
    }
    for (const Comparison& before : old.comparisons) {
      const auto after = std::ranges::find(now.comparisons, before.name(), &Comparison::name);
      if (after == now.comparisons.end()) {
        note(before.name() + " is only in the baseline.");
      } else if (!same_view(before, *after)) {
        note(before.name() + " is not compared, since its size, aa or number of trees differs.");
      } else {
        for (const Run& run : before.runs) compare(*after, run, timed);
      }
    }
  }

  void note(const std::string& line) {
    if (std::ranges::count(found.notes, line) == 0) found.notes.push_back(line);
  }

  Changes found;

 private:
  void compare(const Comparison& comparison, const Run& old, bool timed) {
    const auto now = std::ranges::find(comparison.runs, old.name(), &Run::name);
    if (now == comparison.runs.end())
      return note(fmt::format("{}: {} is only in the baseline.", comparison.name(), old.name()));
    if (old.ok() && now->ok() && !same_ticks(old, *now))
      return note(comparison.name() + " is not compared, since other frames were measured.");
    ++found.runs_compared;
    const auto add = [&](std::string_view measure, Reading before, Reading after, bool is_worse,
                         std::string remark = "") {
      found.changes.push_back(
          {comparison.name(), old.name(), std::string(measure), before, after, std::move(remark), is_worse});
    };
    if (old.result.status != now->result.status) {
      add("status", {}, {}, old.ok(),
          fmt::format("{} became {}", name_of(old.result.status, status_names),
                      name_of(now->result.status, status_names)));
    }
    if (!old.ok() || !now->ok()) return;
    const auto check = [&](const Tolerance& tolerance, Reading before, Reading after) {
      if (!before || !after || std::abs(*after - *before) <= tolerance.absolute + tolerance.share * *before) return;
      add(tolerance.key, before, after, std::abs(*after - tolerance.best) > std::abs(*before - tolerance.best));
    };
    for (const Tolerance& tolerance : tolerances) {
      const Measure measure = std::ranges::find(all_measures, tolerance.key, &NamedMeasure::key)->member;
      check(tolerance, old.mean(measure), now->mean(measure));
    }
    check({"gpu_bytes", 0, least_count_change}, old.result.gpu_bytes.total(), now->result.gpu_bytes.total());
    const Estimate before = old.trees_ms().value();
    const Estimate after = now->trees_ms().value();
    if (timed && differ(before, after, runs_, least_time_change))
      add("trees_ms", before.value, after.value, after.value > before.value);
  }

  size_t runs_;
};

}  // namespace

bool Changes::has_regression() const { return std::ranges::any_of(changes, &Change::is_worse); }

Changes changes_since(std::span<const Results> baseline, std::span<const Results> now) {
  size_t runs = 0;
  for (const Results& results : now) runs += results.run_count();
  Comparer comparer(runs);
  for (const Results& results : now) {
    const Results* old = baseline.size() == 1 && now.size() == 1 ? baseline.data() : nullptr;
    for (const Results& candidate : baseline) {
      if (candidate.name == results.name && (old == nullptr || candidate.machine == results.machine)) old = &candidate;
    }
    if (old == nullptr) {
      comparer.note(fmt::format("The baseline has no experiment named {}.", results.name));
    } else {
      comparer.compare(*old, results);
    }
  }
  if (comparer.found.runs_compared == 0) {
    throw InputError(fmt::format("--baseline: no run is in both results. {}",
                                 comparer.found.notes.empty() ? "" : comparer.found.notes.back()));
  }
  std::ranges::stable_partition(comparer.found.changes, &Change::is_worse);
  return std::move(comparer.found);
}

}  // namespace forestlod
