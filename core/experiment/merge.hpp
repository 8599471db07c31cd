#pragma once

#include "core/experiment/results.hpp"

namespace forestlod {

/// The results in each of `folders`, or, where one has no summary, in the folders under it.
std::vector<Results> find_results(const std::vector<std::filesystem::path>& folders);

/// Joins the shards of each experiment. Those from unlike machines stay apart, and so do two measurements of one run.
std::vector<Results> merge(std::vector<Results> parts);

}  // namespace forestlod
