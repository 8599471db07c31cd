#include "core/experiment/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unsupported/Eigen/SpecialFunctions>

namespace forestlod {
namespace {

double mean_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double squared(double value) { return value * value; }

/// The chance that Student's t is farther from 0 than this.
double two_tails(double t, double freedom) {
  return Eigen::numext::betainc(freedom / 2, 0.5, freedom / (freedom + t * t));
}

/// Welch and Satterthwaite's, for a sum of two errors.
double joint_freedom(double error_a, size_t repeats_a, double error_b, size_t repeats_b) {
  const double a = squared(error_a);
  const double b = squared(error_b);
  if (a + b == 0) return 1;
  return squared(a + b) / (a * a / static_cast<double>(repeats_a - 1) + b * b / static_cast<double>(repeats_b - 1));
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

std::optional<double> Estimate::margin() const {
  if (repeats < 2) return std::nullopt;
  double low = 1.9;
  double high = 13;
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    (two_tails(middle, static_cast<double>(repeats - 1)) > 0.05 ? low : high) = middle;
  }
  return low * standard_error;
}

Estimate estimate_of(const std::vector<double>& values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += squared(value - mean);
  const auto count = static_cast<double>(values.size());
  return {mean, count > 1 ? std::sqrt(squares / (count - 1) / count) : 0, values.size()};
}

bool differ(const Estimate& a, const Estimate& b, size_t tests, double least_share) {
  const double gap = std::abs(a.value - b.value);
  if (gap <= least_share * std::min(std::abs(a.value), std::abs(b.value))) return false;
  if (a.repeats < 2 || b.repeats < 2 || a.standard_error + b.standard_error == 0) return true;
  // Noise grows with a time, so logarithms are compared, unless one is too near 0 to have one.
  const bool clear = a.value > 4 * a.standard_error && b.value > 4 * b.standard_error;
  const double error_a = a.standard_error / (clear ? a.value : 1);
  const double error_b = b.standard_error / (clear ? b.value : 1);
  const double t = (clear ? std::log(a.value / b.value) : gap) / std::hypot(error_a, error_b);
  return two_tails(t, joint_freedom(error_a, a.repeats, error_b, b.repeats)) *
             static_cast<double>(std::max<size_t>(tests, 1)) <
         0.05;
}

std::optional<Estimate> ratio_of(const Estimate& a, const Estimate& b) {
  if (a.value < a.margin().value_or(0) || b.value <= b.margin().value_or(0)) return std::nullopt;
  const double ratio = a.value / b.value;
  if (a.repeats < 2 || b.repeats < 2) return Estimate{ratio};
  const double from_a = a.standard_error / b.value;
  const double from_b = ratio * b.standard_error / b.value;
  const auto freedom = static_cast<size_t>(joint_freedom(from_a, a.repeats, from_b, b.repeats));
  return Estimate{ratio, std::hypot(from_a, from_b), std::max<size_t>(freedom, 1) + 1};
}

}  // namespace forestlod
