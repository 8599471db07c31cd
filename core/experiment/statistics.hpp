#pragma once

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

/// Half the width of Student's 95% interval for the mean. Nothing for fewer than two values.
std::optional<double> margin_of_mean(const std::vector<double>& values);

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
