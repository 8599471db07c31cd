#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace forestlod {

/// Each item's group, numbered from 0 in order of first appearance.
struct Labels {
  std::vector<uint32_t> of;
  uint32_t count = 0;
};

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

  void join(uint32_t a, uint32_t b) {
    a = root(a);
    b = root(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  Labels labels() const {
    Labels labels{std::vector<uint32_t>(parents_.size())};
    // A parent comes before its children.
    for (size_t i = 0; i < parents_.size(); ++i)
      labels.of[i] = parents_[i] == i ? labels.count++ : labels.of[parents_[i]];
    return labels;
  }

 private:
  uint32_t root(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  std::vector<uint32_t> parents_;
};

}  // namespace forestlod
