#include "core/experiment/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace forestlod {
namespace {

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The 97.5% point of Student's t: tabled where the Cornish-Fisher series is poor.
double student_t(size_t freedom) {
  constexpr std::array table{12.706, 4.303, 3.182, 2.776, 2.571};
  if (freedom <= table.size()) return table.at(freedom - 1);
  const auto n = static_cast<double>(freedom);
  return 1.95996 + 2.37227 / n + 2.8225 / (n * n) + 2.55585 / (n * n * n);
}

}  // namespace

std::optional<Summary> summarise(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<size_t>(place);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
  };
  return Summary{mean_of(values), quantile(0.5), values.front(), values.back(), quantile(0.95)};
}

std::optional<double> margin_of_mean(const std::vector<double>& values) {
  if (values.size() < 2) return std::nullopt;
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  const auto count = static_cast<double>(values.size());
  return student_t(values.size() - 1) * std::sqrt(squares / (count - 1) / count);
}

}  // namespace forestlod
