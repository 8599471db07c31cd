#pragma once

#include "core/experiment/results.hpp"

namespace forestlod {

using Runs = std::vector<forestlod::Run>;

/// One frame, and three repeats that are 0.1 ms apart.
inline forestlod::Run run_at(const std::string& series, double flip, double ms, bool is_default = false,
                             double coverage = 1) {
  forestlod::Run run{
      .series = series, .variant = {"full", "{}", "", is_default}, .repeat_trees_ms = {ms - 0.1, ms, ms + 0.1}};
  run.result.measured.frames = {{.trees_ms = ms, .triangles = 1000, .flip = flip, .coverage = coverage}};
  return run;
}

/// Of the scene "wood" along "walk", on a GPU. The runs are numbered from `first`.
inline Results results_of(Runs runs, size_t first = 1) {
  for (forestlod::Run& run : runs) run.number = first++;
  return {
      .name = "study",
      .experiment = R"({"name": "study", "repeats": 3})",
      .repeats = 3,
      .design = "one",
      .machine = {.name = "Card", .processor = "Chip"},
      .comparisons = {{.number = 1, .scene = "wood", .path = "walk", .size_px = {64, 48}, .runs = std::move(runs)}}};
}

}  // namespace forestlod
