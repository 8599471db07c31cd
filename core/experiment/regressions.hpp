#pragma once

#include <span>

#include "core/experiment/results.hpp"

namespace forestlod {

/// A time is unsettled if it moved far, but its repeats are too few or too noisy to rule out chance.
enum class ChangeKind { regression, unsettled, improvement };
inline constexpr std::array<std::string_view, 3> change_kind_names{"regression", "unsettled", "improvement"};

/// One measure of one run that moved.
struct Change {
  std::string comparison;
  std::string run;
  std::string measure;
  Reading before;
  Reading after;
  /// For a change that is not of a number.
  std::string remark;
  ChangeKind kind = ChangeKind::regression;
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
