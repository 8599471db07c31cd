#pragma once

#include "core/experiment/report/table.hpp"
#include "core/experiment/results.hpp"

// The report's charts. Some may have no text, where there is nothing to show.

namespace forestlod {

struct Chart {
  /// Of its file.
  std::string name;
  std::string svg;
};

/// Each cost against `flip`, with the Pareto fronts.
std::vector<Chart> cost_charts(const Comparison& comparison, bool software);

/// Each measure along the path, for each series' default run.
std::vector<Chart> path_charts(const Comparison& comparison, bool software);

/// Passes, and memory by kind.
std::vector<Chart> part_charts(const Comparison& comparison, bool software);

/// Error, and what the claims measure, against each setting that a series sweeps alone.
std::vector<Chart> setting_charts(const Comparison& comparison, const Results& results);

/// The comparisons that differ in one swept value alone, at each series' default settings.
struct Trend {
  std::vector<Chart> charts;
  Table table;
};

std::vector<Trend> trends_in(const Results& results);

}  // namespace forestlod
