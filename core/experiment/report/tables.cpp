#include "core/experiment/report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/experiment/claim_check.hpp"
#include "core/experiment/ranking.hpp"

namespace forestlod {
namespace {

using F = FrameResult;

Cell megabytes(size_t bytes) { return Cell::number(static_cast<double>(bytes) / 1e6); }

void label_times(Table& table, bool software) {
  if (software) table.footnotes.emplace_back("Times are from a software driver.");
}

Cell ratio_cell(const std::optional<Cost>& own, const Cost& rival) {
  if (!own) return Cell::missing("not reached");
  const std::optional<Estimate> ratio = ratio_of(rival.trees_ms, own->trees_ms);
  return ratio ? Cell::estimate(ratio, own->upper_bound ? Bound::at_least : Bound::exact) : Cell::missing("too noisy");
}

std::string bounds_text(const Claim& claim) {
  if (claim.at_least && claim.at_most) return fmt::format("{} to {}", *claim.at_least, *claim.at_most);
  return claim.at_least ? fmt::format("at least {}", *claim.at_least) : fmt::format("at most {}", *claim.at_most);
}

}  // namespace

std::string time_label(std::string_view key, bool software) {
  return fmt::format("{}{}", key, software ? " (software driver)" : "");
}

Table ranking_table(const Comparison& comparison, bool software) {
  const Ranking ranking = rank(comparison.runs);
  if (!ranking.flip) return {"ranking", "No run could be ranked"};
  Table table{"ranking",
              time_label(fmt::format("Ranking at equal error: flip {:.3f}", *ranking.flip), software),
              {"rank", "technique", "raster", "at flip", "trees_ms"}};
  const auto add_row = [&](Cell rank, const std::string& series, Cell time) {
    const Run& run = *std::ranges::find(comparison.runs, series, &Run::series);
    table.rows.push_back(
        {std::move(rank), series, name_of(run.raster, raster_names), Cell::number(ranking.flip, 3), std::move(time)});
  };
  bool bounded = false;
  for (const Place& place : ranking.places) {
    const Cost& cost = place.cost;
    const bool tied = std::ranges::count(ranking.places, place.rank, &Place::rank) > 1;
    Cell rank = Cell::number(place.rank, 0);
    rank.note = tied ? "tie" : "";
    if (cost.upper_bound && place.rank > 1) rank.note += tied ? " or better" : "or better";
    if (!rank.note.empty()) rank.text += " (" + rank.note + ")";
    add_row(rank, place.series, Cell::estimate(cost.trees_ms, cost.upper_bound ? Bound::at_most : Bound::exact));
    bounded |= cost.upper_bound;
  }
  for (const std::string& series : ranking.not_reached) add_row(Cell::number({}), series, Cell::missing("not reached"));
  if (bounded) {
    table.footnotes.emplace_back(
        "<=: its cheapest run has less error than that. A sweep to coarser settings may find a lower cost.");
  }
  if (ranking.places.front().cost.trees_ms.repeats < 2) {
    table.footnotes.emplace_back("One timing repeat gives no interval, so this order may be noise.");
  }
  label_times(table, software);
  return table;
}

Table runs_table(const Comparison& comparison, bool software) {
  Table table{"runs",
              time_label("Means over the measured frames", software),
              {"run", "raster", "ranked", "trees_ms", "flip", "coverage", "wood", "kept", "pop", "flicker", "triangles",
               "fragments", "overdraw", "gpu_MB", "build_s"}};
  const bool shadows =
      std::ranges::any_of(comparison.runs, [](const Run& run) { return run.mean(&F::shadow_triangles).has_value(); });
  if (shadows) table.header.insert(table.header.end(), {"shadow_triangles", "shadow_fragments"});
  const bool steps =
      std::ranges::any_of(comparison.runs, [](const Run& run) { return run.mean(&F::step_ms).has_value(); });
  if (steps) table.header.emplace_back("step_ms");
  const bool one_cause = std::ranges::all_of(
      comparison.runs, [&](const Run& run) { return exclusion(run) == exclusion(comparison.runs.front()); });
  for (const Run& run : comparison.runs) {
    const std::string excluded = exclusion(run);
    if (!excluded.empty() && !one_cause)
      table.footnotes.push_back(fmt::format("{} is not ranked: {}", run.name(), excluded));
    if (!excluded.empty() && one_cause) table.footnotes = {"No run is ranked: " + excluded};
    if (const double wood = run.mean(&F::wood_coverage).value_or(1); excluded.empty() && std::abs(wood - 1) > 0.5) {
      table.footnotes.push_back(fmt::format("{} shows {:.0f}% of the reference's wood", run.name(), wood * 100));
    }
    const auto mean = [&](Measure measure, std::optional<int> decimals = {}) {
      return Cell::number(run.mean(measure), decimals);
    };
    const auto if_ok = [&](const Cell& cell) { return run.ok() ? cell : Cell::number({}); };
    table.rows.push_back({run.name(), name_of(run.raster, raster_names), excluded.empty() ? "yes" : "no",
                          Cell::estimate(run.trees_ms()), mean(&F::flip, 3), mean(&F::coverage, 2),
                          mean(&F::wood_coverage, 2), mean(&F::leaves_kept, 2), mean(&F::pop, 3), mean(&F::flicker, 3),
                          mean(&F::triangles), mean(&F::fragments), mean(&F::overdraw),
                          if_ok(megabytes(run.result.gpu_bytes.total())), if_ok(Cell::number(run.result.build_s, 2))});
    if (shadows)
      table.rows.back().insert(table.rows.back().end(), {mean(&F::shadow_triangles), mean(&F::shadow_fragments)});
    if (steps) table.rows.back().push_back(mean(&F::step_ms, 2));
  }
  if (steps)
    table.footnotes.emplace_back(
        "step_ms is of one simulation, which every run repeats; the runs differ only by noise.");
  if (!comparison.every_tick &&
      std::ranges::any_of(comparison.runs, [](const Run& run) { return run.mean(&F::pop).has_value(); }))
    table.footnotes.emplace_back("pop is from a few ticks and can miss a change of level; frames \"all\" misses none.");
  label_times(table, software);
  return table;
}

Table ratios_table(const Comparison& comparison, bool software) {
  const std::vector<Front> fronts = pareto_fronts(comparison.runs);
  Table table{"ratios",
              time_label("Times faster than each rival, at the error of the rival's default", software),
              {"technique"}};
  if (fronts.size() < 2) return table;
  for (const Front& rival : fronts)
    table.header.push_back(fmt::format("{} at {:.3f}", rival.series, rival.default_flip));
  for (const Front& rival : fronts) {
    if (!rival.has_default)
      table.footnotes.push_back(rival.series + " has no ranked default run, so its least error stands in.");
  }
  for (const Front& own : fronts) {
    std::vector<Cell>& row = table.rows.emplace_back(1, own.series);
    for (const Front& rival : fronts) {
      const double flip = rival.default_flip;
      row.push_back(&own == &rival ? Cell::number({}) : ratio_cell(cost_at(own, flip), cost_at(rival, flip).value()));
    }
  }
  label_times(table, software);
  return table;
}

Table passes_table(const Comparison& comparison, bool software) {
  Table table{"passes", time_label("Device time of each pass", software), {"run", "pass", "ms"}};
  for (const Run& run : comparison.runs) {
    for (const PassTime& pass : run.result.measured.passes)
      table.rows.push_back({run.name(), pass.name, Cell::number(pass.ms)});
  }
  label_times(table, software);
  if (software) table.footnotes.emplace_back("Its OpenGL timestamps can charge one pass for another's work.");
  return table;
}

Table memory_table(const Comparison& comparison) {
  Table table{"memory", "Device memory by kind", {"run", "geometry_MB", "textures_MB", "working_MB", "gpu_MB"}};
  for (const Run& run : comparison.runs) {
    const GpuBytes& bytes = run.result.gpu_bytes;
    if (!run.ok()) continue;
    table.rows.push_back({run.name(), megabytes(bytes.geometry), megabytes(bytes.textures), megabytes(bytes.working),
                          megabytes(bytes.total())});
  }
  return table;
}

Table statistics_table(const Comparison& comparison) {
  Table table{
      "statistics", "The techniques' own statistics, and the steps of their builds", {"run", "statistic", "mean"}};
  for (const Run& run : comparison.runs) {
    for (const auto& [name, all] : run.statistics) table.rows.push_back({run.name(), name, Cell::number(all.mean)});
    for (const auto& [name, seconds] : run.result.build_steps_s)
      table.rows.push_back({run.name(), fmt::format("build_{}_s", name), Cell::number(seconds)});
  }
  if (comparison.grow_s) {
    table.footnotes.push_back(fmt::format("The trees took {} s to grow and {} s to paint.",
                                          Cell::number(comparison.grow_s).text, Cell::number(comparison.paint_s).text));
  }
  return table;
}

Table claims_table(std::span<const Results> all) {
  Table table{"claims",
              "Published claims",
              {"claim", "published", "ours", "holds if", "outcome", "remark", "set-up", "source", "from"}};
  for (const Results& results : all) {
    for (const Claim& claim : results.claims) {
      const ClaimCheck check = check_claim(claim, results);
      table.rows.push_back({claim.text, claim.published, Cell::estimate(check.ours), bounds_text(claim),
                            name_of(check.outcome, claim_outcome_names), check.remark,
                            (claim.stand_in ? "Tested against a stand-in. " : "") + claim.differs, claim.source,
                            fmt::format("{}, on {}", results.name, results.machine.name)});
    }
  }
  return table;
}

Table changes_table(const Changes& changes) {
  Table table{"changes",
              fmt::format("{} in the {} run{} compared with the baseline",
                          changes.changes.empty() ? "No change beyond noise" : "Changes", changes.runs_compared,
                          changes.runs_compared == 1 ? "" : "s"),
              {"change", "comparison", "run", "measure", "before", "now"},
              {},
              changes.notes};
  if (std::ranges::count(changes.changes, ChangeKind::unsettled, &Change::kind) > 0)
    table.footnotes.emplace_back("An unsettled time moved by over 10%, but may be noise. More repeats would tell.");
  for (const Change& change : changes.changes) {
    table.rows.push_back({name_of(change.kind, change_kind_names), change.comparison, change.run, change.measure,
                          Cell::number(change.before),
                          change.after ? Cell::number(change.after) : Cell::missing(change.remark)});
  }
  return table;
}

}  // namespace forestlod
