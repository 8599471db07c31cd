#include "core/experiment/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/experiment/claim_check.hpp"
#include "core/experiment/ranking.hpp"
#include "core/experiment/report/chart.hpp"
#include "core/experiment/report/tables.hpp"

namespace forestlod {
namespace {

/// Costs span decades, and errors and shares do not.
Axis axis_of(std::string_view measure, bool software) {
  const bool is_time = measure.ends_with("_ms");
  const bool is_cost = is_time || measure.ends_with("bytes") || measure.ends_with("_px") ||
                       measure.find("triangles") != measure.npos || measure.find("fragments") != measure.npos;
  return {time_label(measure, software && is_time && !is_host_time(measure)), is_cost};
}

/// Gains `series` if it lacks it. Colours go by the order of `names`.
Curve& curve_of(Plot& plot, const std::string& series, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(plot.curves, series, &Curve::name);
  if (found != plot.curves.end()) return *found;
  return plot.curves.emplace_back(series, static_cast<size_t>(std::ranges::find(names, series) - names.begin()));
}

/// The run's mean `measure` at `x`, if it has one.
void add_mark(Curve& curve, const Run& run, const std::string& measure, double x) {
  const Reading y = run.ok() ? value_in(run, {.measure = measure}) : std::nullopt;
  if (!y) return;
  const double margin = measure == "trees_ms" ? run.trees_ms()->margin().value_or(0) : 0;
  curve.marks.push_back({{x, *y}, margin, fmt::format("{}: {} at {}", run.name(), short_number(*y), short_number(x))});
  curve.marks.back().hollow = run.mean(&FrameResult::flip) && !exclusion(run).empty();
}

std::string joined_svg(Plot plot) {
  for (Curve& curve : plot.curves) {
    for (const Mark& mark : curve.marks) curve.line.push_back(mark.at);
    std::ranges::stable_sort(curve.line, {}, [](glm::dvec2 at) { return at.x; });
  }
  return plot_svg(std::move(plot));
}

/// The solid marks that no other beats on both axes.
std::vector<glm::dvec2> front_of(std::vector<Mark> marks) {
  std::ranges::sort(marks, {}, [](const Mark& mark) { return std::pair(mark.at.x, mark.at.y); });
  std::vector<glm::dvec2> front;
  for (const Mark& mark : marks) {
    if (!mark.hollow && (front.empty() || mark.at.y < front.back().y)) front.push_back(mark.at);
  }
  return front;
}

bool suits_logarithm(const std::vector<double>& values) {
  return !values.empty() && std::ranges::min(values) > 0 && std::ranges::max(values) >= 4 * std::ranges::min(values);
}

/// A size counts by its pixels.
Reading number_of(const SweptValue& swept) {
  const Json value = Json::parse(swept.value);
  if (swept.key == "size") return value.at(0).get<double>() * value.at(1).get<double>();
  return value.is_number() ? Reading(value.get<double>()) : std::nullopt;
}

/// The comparison's name with one swept value left out.
std::string name_without(const Comparison& comparison, size_t key) {
  std::string name = comparison.scene;
  const std::string label = " " + comparison.swept[key].label();
  if (const size_t at = name.rfind(label); at != std::string::npos) name.erase(at, label.size());
  return name + ", " + comparison.path;
}

/// Of each series, its default run or else its first, whether or not it finished: the same ones at every step.
std::vector<const Run*> followed_runs(const Comparison& comparison) {
  std::vector<const Run*> runs;
  for (const Run& run : comparison.runs) {
    if (runs.empty() || runs.back()->series != run.series) runs.push_back(&run);
    if (run.variant.is_default) runs.back() = &run;
  }
  return runs;
}

Trend trend_of(const std::vector<const Comparison*>& steps, size_t key, size_t number, bool software) {
  const std::string& key_name = steps.front()->swept[key].key;
  const std::string name = fmt::format("sweep{}-{}", number, slug(key_name));
  Trend trend{.table = {name,
                        time_label(fmt::format("{}: against {}, each run at its own error",
                                               name_without(*steps.front(), key), key_name),
                                   software),
                        {key_name, "run", "ranked", "trees_ms"}}};
  const std::vector<std::string> measures{"trees_ms",  "flip",      "coverage",  "flicker",
                                          "triangles", "fragments", "gpu_bytes", "update_ms"};
  trend.table.header.insert(trend.table.header.end(), measures.begin() + 1, measures.end());
  std::vector<double> values;
  std::vector<std::string> names;
  for (const Comparison* step : steps) {
    if (const Reading value = number_of(step->swept[key])) values.push_back(*value);
    for (const Run* run : followed_runs(*step)) {
      if (std::ranges::count(names, run->name()) == 0) names.push_back(run->name());
      std::vector<Cell> row{step->swept[key].label().substr(key_name.size() + 1), run->name(),
                            exclusion(*run).empty() ? "yes" : "no",
                            run->ok() ? Cell::estimate(run->trees_ms())
                                      : Cell::missing(std::string(name_of(run->result.status, status_names)))};
      for (const std::string& measure : std::span(measures).subspan(1))
        row.push_back(Cell::number(run->ok() ? value_in(*run, {.measure = measure}) : std::nullopt));
      trend.table.rows.push_back(std::move(row));
    }
  }
  if (software) trend.table.footnotes.emplace_back("Times are from a software driver.");
  if (values.size() < steps.size()) return trend;
  trend.table.footnotes.emplace_back(
      "In the charts, a hollow point is a run whose coverage or missing errors keep it out of the ranking.");
  for (const std::string& measure : measures) {
    Plot plot{{key_name == "size" ? "pixels" : key_name, suits_logarithm(values)}, axis_of(measure, software)};
    for (size_t index = 0; index < steps.size(); ++index) {
      for (const Run* run : followed_runs(*steps[index]))
        add_mark(curve_of(plot, run->name(), names), *run, measure, values[index]);
    }
    trend.charts.push_back({fmt::format("{}-{}", name, measure), joined_svg(std::move(plot))});
  }
  return trend;
}

}  // namespace

std::vector<Chart> cost_charts(const Comparison& comparison, bool software) {
  std::vector<Chart> charts;
  for (const std::string measure : {"trees_ms", "triangles", "fragments", "gpu_bytes", "flicker"}) {
    Plot plot{{"flip"}, axis_of(measure, software), {}, rank(comparison.runs).flip};
    for (const Run& run : comparison.runs) {
      const Reading flip = run.mean(&FrameResult::flip);
      if (!flip || !run.result.measured.errors_missing.empty() || !value_in(run, {.measure = measure})) continue;
      Curve& curve = curve_of(plot, run.series, comparison.series_names());
      add_mark(curve, run, measure, *flip);
      curve.marks.back().large = run.variant.is_default;
    }
    std::vector<Mark> all;
    for (Curve& curve : plot.curves) {
      curve.line = front_of(curve.marks);
      all.insert(all.end(), curve.marks.begin(), curve.marks.end());
    }
    plot.front = front_of(std::move(all));
    charts.push_back({measure + "-against-flip", plot_svg(std::move(plot))});
  }
  return charts;
}

std::vector<Chart> path_charts(const Comparison& comparison, bool software) {
  const std::vector<const Run*> runs = comparison.default_runs();
  if (runs.empty() || runs.front()->frames().size() < 2) return {};
  const std::vector<double> distances = column(runs.front()->frames(), &FrameResult::distance_m);
  const bool by_distance = std::ranges::is_sorted(distances) && suits_logarithm(distances);
  std::vector<Chart> charts;
  for (const auto& [key, member] : all_measures) {
    if (key.starts_with("reference_") || member == &FrameResult::distance_m) continue;
    Plot plot{{by_distance ? "distance_m" : "time_s", by_distance}, axis_of(key, software)};
    for (const Run* run : runs) {
      Curve& curve = curve_of(plot, run->series, comparison.series_names());
      curve.name = run->name();
      for (const FrameResult& frame : run->frames()) {
        const double x =
            by_distance ? frame.distance_m.value_or(0) : static_cast<double>(frame.tick) / ticks_per_second;
        if (const Reading y = frame.*member)
          curve.marks.push_back({{x, *y}, 0, fmt::format("tick {}: {}", frame.tick, short_number(*y))});
      }
    }
    charts.push_back({fmt::format("{}-along-path", key), joined_svg(std::move(plot))});
  }
  return charts;
}

std::vector<Chart> part_charts(const Comparison& comparison, bool software) {
  std::vector<Bar> passes;
  std::vector<Bar> memory;
  for (const Run* run : comparison.default_runs()) {
    Bar& bar = passes.emplace_back(run->name());
    for (const PassTime& pass : run->result.measured.passes) bar.parts.push_back({pass.name, pass.ms});
    const GpuBytes& bytes = run->result.gpu_bytes;
    const auto part = [](const char* kind, size_t count) { return BarPart{kind, static_cast<double>(count) / 1e6}; };
    memory.push_back(
        {run->name(),
         {part("geometry", bytes.geometry), part("textures", bytes.textures), part("working", bytes.working)}});
  }
  return {{"passes", bars_svg(time_label("gpu_ms by pass", software), passes)},
          {"memory", bars_svg("MB by kind", memory)}};
}

std::vector<Chart> setting_charts(const Comparison& comparison, const Results& results) {
  std::vector<std::string> measures{"flip"};
  for (const Claim& claim : results.claims) {
    if (std::ranges::count(measures, claim.ours.measure) == 0) measures.push_back(claim.ours.measure);
  }
  // A label of one setting is "key=value".
  const auto key_of = [](const Run& run) {
    const std::string& label = run.variant.label;
    return std::ranges::count(label, '=') == 1 ? label.substr(0, label.find('=')) : "";
  };
  std::vector<std::string> keys;
  for (const Run& run : comparison.runs) {
    if (!key_of(run).empty() && std::ranges::count(keys, key_of(run)) == 0) keys.push_back(key_of(run));
  }
  std::vector<Chart> charts;
  for (const std::string& key : keys) {
    for (const std::string& measure : measures) {
      Plot plot{{key}, axis_of(measure, results.machine.software)};
      std::vector<double> values;
      for (const Run& run : comparison.runs) {
        const Json value = key_of(run) == key ? Json::parse(run.variant.settings).value(key, Json()) : Json();
        if (value.is_number())
          add_mark(curve_of(plot, run.series, comparison.series_names()), run, measure, values.emplace_back(value));
      }
      plot.x.logarithmic = suits_logarithm(values);
      charts.push_back({fmt::format("{}-against-{}", slug(measure), slug(key)), joined_svg(std::move(plot))});
    }
  }
  return charts;
}

std::vector<Trend> trends_in(const Results& results) {
  std::vector<Trend> trends;
  for (size_t key = 0; !results.comparisons.empty() && key < results.comparisons.front().swept.size(); ++key) {
    std::vector<std::string> names;
    std::vector<std::vector<const Comparison*>> families;
    for (const Comparison& comparison : results.comparisons) {
      if (key >= comparison.swept.size()) continue;
      const auto family = static_cast<size_t>(std::ranges::find(names, name_without(comparison, key)) - names.begin());
      if (family == names.size()) names.push_back(name_without(comparison, key));
      families.resize(names.size());
      families[family].push_back(&comparison);
    }
    for (const auto& steps : families) {
      if (steps.size() > 1) trends.push_back(trend_of(steps, key, trends.size() + 1, results.machine.software));
    }
  }
  return trends;
}

}  // namespace forestlod
