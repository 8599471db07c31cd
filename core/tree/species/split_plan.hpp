#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "core/tree/species/recipe.hpp"

namespace forestlod {

/// Where a fork of a family leaves an earlier one.
struct Split {
  uint32_t fork = 0;
  uint32_t parent = 0;
  /// At the end of this segment, counted from 1.
  int segment = 0;

  std::pair<uint32_t, int> start() const { return {parent, segment}; }
};

/// The paper's error diffusion of fractional splits: one running error for a whole level, which follows each new fork
/// to its tip before it goes on. It draws no random number.
class LevelSplitter {
 public:
  explicit LevelSplitter(const StemForm& form) : form_(form) {}

  /// The forks of the next stem; the first is the stem itself. It gives up past the limit of stems.
  std::vector<Split> next_family();

 private:
  void follow(uint32_t fork, std::vector<Split>& forks);

  const StemForm& form_;
  double debt_ = 0.5;
};

}  // namespace forestlod
