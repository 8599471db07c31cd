#pragma once

#include <span>

#include "core/experiment/results.hpp"

// Techniques are ranked by their cost at equal error.

namespace forestlod {

/// Why a run takes no part in the ranking, or empty if it does.
std::string exclusion(const Run& run);

/// The ranked runs of one series that no other beats on both error and time, from the least error to the least time.
struct Front {
  std::string series;
  std::vector<const Run*> runs;
  /// The error of its default run or, where that is not ranked, its least.
  double default_flip = 0;
  bool has_default = false;
};

std::vector<Front> pareto_fronts(std::span<const Run> runs);

struct Cost {
  Estimate trees_ms;
  /// Its cheapest run has less error than was asked for, so a coarser setting might be cheaper still.
  bool upper_bound = false;
};

/// Interpolated between two runs, and never extrapolated. Nothing where no run reaches `flip`.
std::optional<Cost> cost_at(const Front& front, double flip);

struct Place {
  /// From 1. A series shares the rank of its group's cheapest unless their times `differ`.
  int rank = 1;
  std::string series;
  Cost cost;
  /// Its cheapest run that reaches the error.
  const Run* run = nullptr;
};

struct Ranking {
  /// The largest default error of the tunable series, moved into the range that all their fronts span.
  Reading flip;
  std::vector<Place> places;
  std::vector<std::string> not_reached;
};

Ranking rank(std::span<const Run> runs);

}  // namespace forestlod
