#pragma once

#include <span>

#include "core/experiment/results.hpp"

namespace forestlod {

/// One measure of one run that moved by more than its noise.
struct Change {
  std::string comparison;
  std::string run;
  std::string measure;
  Reading before;
  Reading after;
  /// For a change that is not of a number.
  std::string remark;
  bool is_worse = false;
};

struct Changes {
  size_t runs_compared = 0;
  std::vector<Change> changes;
  /// What could not be compared, and why.
  std::vector<std::string> notes;

  bool has_regression() const;
};

/// Runs are matched by experiment, scene, path and name. Throws InputError if none match.
Changes changes_since(std::span<const Results> baseline, std::span<const Results> now);

}  // namespace forestlod
