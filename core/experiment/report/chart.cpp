#include "core/experiment/report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/experiment/ranking.hpp"
#include "core/experiment/report/tables.hpp"

namespace forestlod {
namespace {

/// Okabe and Ito's, then three of Tol's, which colour-blind readers can tell apart.
constexpr std::array palette{"#555555", "#0072b2", "#009e73", "#d55e00", "#cc79a7",
                             "#e69f00", "#56b4e9", "#882255", "#999933", "#332288"};

// The plot's edges inside the template's viewBox.
constexpr double left = 56;
constexpr double right = 388;
constexpr double top = 12;
constexpr double bottom = 252;

struct Point {
  const Run* run;
  double flip;
  double cost;
};

struct Axes {
  explicit Axes(const std::vector<Point>& points) {
    const auto [least_flip, most_flip] = std::ranges::minmax(points, {}, &Point::flip);
    const auto [least_cost, most_cost] = std::ranges::minmax(points, {}, &Point::cost);
    const double pad = std::max(0.08 * (most_flip.flip - least_flip.flip), 0.003);
    flip = {std::max(least_flip.flip - pad, 0.0), most_flip.flip + pad};
    cost = {least_cost.cost / 1.6, most_cost.cost * 1.6};
  }

  static double rounded(double units) { return std::round(units * 10) / 10; }
  double x(double error) const { return rounded(std::lerp(left, right, (error - flip.low) / (flip.high - flip.low))); }
  double y(double value) const {
    const double share = std::log(std::clamp(value, cost.low, cost.high) / cost.low) / std::log(cost.high / cost.low);
    return rounded(std::lerp(bottom, top, share));
  }

  Json x_ticks() const {
    const double rough = (flip.high - flip.low) / 6;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : 2);
    Json ticks = Json::array();
    for (auto index = static_cast<int>(std::ceil(flip.low / step)); index * step <= flip.high; ++index) {
      ticks.push_back({{"at", x(index * step)}, {"label", fmt::format("{:.4g}", index * step)}});
    }
    return ticks;
  }

  Json y_ticks() const {
    const bool decades_only = cost.high / cost.low > 1000;
    Json ticks = Json::array();
    for (int exponent = -6; exponent < 13; ++exponent) {
      for (const int lead : {1, 2, 5}) {
        const double value = lead * std::pow(10, exponent);
        if (value < cost.low || value > cost.high || (decades_only && lead != 1)) continue;
        const std::string label = value < 1e3   ? fmt::format("{:g}", value)
                                  : value < 1e6 ? fmt::format("{:g}k", value / 1e3)
                                                : fmt::format("{:g}M", value / 1e6);
        ticks.push_back({{"at", y(value)}, {"label", label}});
      }
    }
    return ticks;
  }

  Range flip;
  Range cost;
};

std::vector<std::string> series_names(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const Run& run : comparison.runs) {
    if (names.empty() || names.back() != run.series) names.push_back(run.series);
  }
  return names;
}

/// Through the ranked runs that no other of the series beats on both axes.
std::string front_line(std::vector<Point> points, const Axes& axes) {
  std::ranges::sort(points, {}, &Point::flip);
  std::string line;
  double least_cost = std::numeric_limits<double>::infinity();
  for (const Point& point : points) {
    if (!exclusion(*point.run).empty() || point.cost >= least_cost) continue;
    least_cost = point.cost;
    line += fmt::format("{},{} ", axes.x(point.flip), axes.y(point.cost));
  }
  return line;
}

Json mark(const Point& point, const Axes& axes, bool is_time) {
  const double margin = is_time ? margin_of_mean(point.run->repeat_trees_ms).value_or(0) : 0;
  return {{"x", axes.x(point.flip)},
          {"y", axes.y(point.cost)},
          {"low", axes.y(point.cost - margin)},
          {"high", axes.y(point.cost + margin)},
          {"radius", point.run->variant.is_default ? 5 : 3.2},
          {"ranked", exclusion(*point.run).empty()},
          {"tip", fmt::format("{}: {} at flip {:.3f}", point.run->name(), short_number(point.cost), point.flip)}};
}

}  // namespace

Json chart_legend(const Comparison& comparison) {
  Json legend = Json::array();
  for (const std::string& name : series_names(comparison)) {
    legend.push_back({{"name", name}, {"colour", palette.at(legend.size() % palette.size())}});
  }
  return legend;
}

Json lay_out_chart(const Comparison& comparison, const ChartCost& cost) {
  std::vector<Point> points;
  for (const Run& run : comparison.runs) {
    const Reading flip = run.mean(&FrameResult::flip);
    if (!run.result.measured.errors_missing.empty()) continue;
    if (flip && cost.of_run(run).value_or(0) > 0) points.push_back({&run, *flip, *cost.of_run(run)});
  }
  if (points.empty()) return nullptr;
  const Axes axes(points);
  Json curves = chart_legend(comparison);
  for (Json& curve : curves) {
    std::vector<Point> own = points;
    std::erase_if(own, [&](const Point& point) { return curve["name"] != point.run->series; });
    curve["line"] = front_line(own, axes);
    curve["marks"] = Json::array();
    for (const Point& point : own) curve["marks"].push_back(mark(point, axes, cost.is_time));
  }
  const Reading ranked_at = rank(comparison.runs).flip;
  return {{"title", cost.title},
          {"x_ticks", axes.x_ticks()},
          {"y_ticks", axes.y_ticks()},
          {"ranked_at", ranked_at ? axes.x(*ranked_at) : -100},
          {"curves", curves}};
}

}  // namespace forestlod
