#pragma once

#include "core/experiment/results.hpp"

// What the terminal and the page both say in words.

namespace forestlod {

struct Finding {
  /// Such as "Fastest".
  std::string topic;
  std::string text;
};

/// The fastest, the smallest and the most faithful technique, or a tie.
std::vector<Finding> findings_on(const Comparison& comparison, bool software);

std::string heading_of(const Comparison& comparison);
std::string conditions_of(const Results& results);

}  // namespace forestlod
