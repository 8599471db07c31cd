#pragma once

#include "core/experiment/ranking.hpp"

namespace forestlod {

/// Errors that are closer than this are the same.
inline constexpr double same_error = 0.001;

/// Each list has a run for each winning series: more than one in a tie, and none where no run was ranked.
struct Verdict {
  Ranking ranking;
  /// Of the runs that reach the ranking's error.
  std::vector<const Run*> fastest;
  std::vector<const Run*> smallest;
  /// Of all the ranked runs.
  std::vector<const Run*> most_faithful;
};

Verdict verdict_on(std::span<const Run> runs);

}  // namespace forestlod
