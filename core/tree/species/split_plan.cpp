#include "core/tree/species/split_plan.hpp"

namespace forestlod {

std::vector<Split> LevelSplitter::next_family() {
  std::vector<Split> forks(1);
  follow(0, forks);
  return forks;
}

void LevelSplitter::follow(uint32_t fork, std::vector<Split>& forks) {
  for (int segment = forks[fork].segment + 1; segment < form_.segments; ++segment) {
    if (!form_.may_split(segment)) continue;
    int count = form_.base_splits;
    if (count == 0 || forks.size() > 1) {
      debt_ += form_.splits_per_segment;
      count = static_cast<int>(debt_);
      debt_ -= count;
    }
    for (; count > 0 && static_cast<double>(forks.size()) <= growth_limit.stems; --count) {
      const auto clone = static_cast<uint32_t>(forks.size());
      forks.push_back({clone, fork, segment});
      follow(clone, forks);
    }
  }
}

}  // namespace forestlod
