#pragma once

#include <string>

#include "core/experiment/results.hpp"

namespace forestlod {

struct ChartCost {
  std::string title;
  Reading (*of_run)(const Run&);
  /// Whether the cost is `trees_ms`, which has intervals.
  bool is_time = false;
};

/// What report.html needs to draw a logarithmic cost against `flip`: ticks, lines and points, in SVG units.
Json lay_out_chart(const Comparison& comparison, const ChartCost& cost);

/// Each series' name and colour, in order.
Json chart_legend(const Comparison& comparison);

}  // namespace forestlod
