#pragma once

#include <cstddef>

namespace forestlod {

/// One of several parts of an experiment. Each is a stretch of its runs, so that few comparisons are split.
struct Shard {
  /// From 1.
  size_t number = 1;
  size_t count = 1;

  /// `run` counts from 1.
  bool holds(size_t run, size_t runs) const { return (run - 1) * count / runs + 1 == number; }
};

}  // namespace forestlod
