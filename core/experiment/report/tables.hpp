#pragma once

#include "core/experiment/regressions.hpp"
#include "core/experiment/report/table.hpp"

// The report's tables. `software` labels their times.

namespace forestlod {

/// `key`, or `key (software driver)`.
std::string time_label(std::string_view key, bool software);

/// Each series' cost at equal error, the cheapest first.
Table ranking_table(const Comparison& comparison, bool software);

/// The mean of each measure for each run.
Table runs_table(const Comparison& comparison, bool software);

/// How many times faster each series is than each rival, at the error of the rival's default.
Table ratios_table(const Comparison& comparison, bool software);

/// The device time of each run's named passes.
Table passes_table(const Comparison& comparison, bool software);

Table memory_table(const Comparison& comparison);

/// What each technique says of its own workings, and the time of each step before its first frame.
Table statistics_table(const Comparison& comparison);

/// Each published claim beside our figure.
Table claims_table(std::span<const Results> all);

Table changes_table(const Changes& changes);

}  // namespace forestlod
