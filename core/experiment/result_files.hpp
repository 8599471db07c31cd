#pragma once

#include "core/experiment/results.hpp"

// summary.json and frames.csv. What any release wrote can be read.

namespace forestlod {

inline constexpr int summary_format = 1;

void write_results(const Results& results, const std::filesystem::path& folder);

Results read_results(const std::filesystem::path& folder);

}  // namespace forestlod
