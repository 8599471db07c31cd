#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace forestlod {

struct Summary {
  double mean = 0;
  double median = 0;
  double min = 0;
  double max = 0;
  double p95 = 0;
};

/// Quantiles interpolate between neighbours, as R's and NumPy's do by default. Nothing for no values.
std::optional<Summary> summarise(std::vector<double> values);

/// A figure and how well its repeats pin it down.
struct Estimate {
  double value = 0;
  double standard_error = 0;
  /// With fewer than two there is no interval.
  size_t repeats = 1;

  /// Half the width of Student's 95% interval.
  std::optional<double> margin() const;
};

/// Their mean. There must be at least one.
Estimate estimate_of(const std::vector<double>& values);

/// Whether they are more than `least_share` of the smaller apart, and Welch's test finds that beyond chance, at 5% over
/// all of `tests` such questions (Bonferroni). With no interval the share alone decides.
bool differ(const Estimate& a, const Estimate& b, size_t tests, double least_share);

/// `a / b`, by the delta method. Nothing where either is within its margin of 0, since that ratio would be noise.
std::optional<Estimate> ratio_of(const Estimate& a, const Estimate& b);

/// One member of each row, leaving out those that are empty.
template <class Row, class Value>
std::vector<double> column(const std::vector<Row>& rows, Value Row::* member) {
  std::vector<double> values;
  for (const Row& row : rows) {
    if (const std::optional<double> value = row.*member) values.push_back(*value);
  }
  return values;
}

}  // namespace forestlod
