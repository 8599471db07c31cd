#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/json.hpp"

// A published claim, and how an experiment's results test it. docs/experiments.md describes the keys.

namespace forestlod {

/// How a measure's frames become one number.
enum class OverFrames { mean, median, min, max, p95, first, last };
inline constexpr std::array<std::string_view, 7> reduction_names{"mean", "median", "min", "max",
                                                                 "p95",  "first",  "last"};

/// The numbers that a run has once, beside its frames' measures.
enum class RunFigure { gpu_bytes, geometry_bytes, texture_bytes, build_s };
inline constexpr std::array<std::string_view, 4> run_figure_names{"gpu_bytes", "geometry_bytes", "texture_bytes",
                                                                  "build_s"};

inline constexpr std::string_view statistic_prefix = "statistics.";

/// One number of an experiment's results. The names are those of summary.json.
struct Quantity {
  std::string scene;
  std::string path;
  /// At equal error, a series.
  std::string run;
  /// A measure, a RunFigure, or a technique's statistic after `statistic_prefix`.
  std::string measure;
  OverFrames reduction = OverFrames::mean;
};

struct Claim {
  std::string text;
  std::string source;
  std::string published;
  /// How this set-up differs from the source's.
  std::string differs;
  /// The source measured a system that cannot run here, and another stands in for it.
  bool stand_in = false;
  Quantity ours;
  /// If given, our figure is a ratio.
  std::optional<Quantity> over;
  /// If not empty, times are read at the error of this series' default.
  std::string at_error_of;
  std::optional<double> at_least;
  std::optional<double> at_most;
};

/// What a claim may name.
struct ClaimNames {
  std::vector<std::string> scenes;
  std::vector<std::string> paths;
  std::vector<std::string> series;
  std::vector<std::string> runs;
  /// The measures that the experiment turns off.
  std::vector<std::string_view> not_taken;
};

/// With `known`, names are checked, and one that is left out is the only one that there is.
Claim read_claim(const JsonNode& node, const ClaimNames* known = nullptr);
Json claim_to_json(const Claim& claim);
Json claim_schema();

}  // namespace forestlod
