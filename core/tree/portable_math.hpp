#pragma once

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "core/base/math.hpp"

// The system's sin, atan2 and pow differ in their last bits between libraries. These use only the operations that
// IEEE 754 rounds exactly, so a seed grows the same bytes everywhere. They are good to about a float's precision.

namespace forestlod::portable {

/// The cosine and the sine.
inline glm::vec2 cos_sin(float angle_deg) {
  const double quarters = std::floor(angle_deg / 90.0 + 0.5);
  const double x = (angle_deg - 90 * quarters) * (std::numbers::pi / 180);
  const double s = x * x;
  const auto sine =
      static_cast<float>(x * (1 - s * (1.0 / 6 - s * (1.0 / 120 - s * (1.0 / 5040 - s * (1.0 / 362880))))));
  const auto cosine = static_cast<float>(1 - s * (0.5 - s * (1.0 / 24 - s * (1.0 / 720 - s * (1.0 / 40320)))));
  switch (static_cast<long long>(quarters) & 3) {
    case 0:
      return {cosine, sine};
    case 1:
      return {-sine, cosine};
    case 2:
      return {-cosine, -sine};
    default:
      return {sine, -cosine};
  }
}

/// From -180 to 180; 0 at the origin.
inline float atan2_deg(float y, float x) {
  const double larger = std::max(std::abs(x), std::abs(y));
  if (larger == 0) return 0;
  const double tangent = std::min(std::abs(x), std::abs(y)) / larger;
  const double half = tangent / (1 + std::sqrt(1 + tangent * tangent));
  double series = 0;
  for (int odd = 17; odd > 0; odd -= 2) series = 1.0 / odd - half * half * series;
  double angle = half * series * (360 / std::numbers::pi);
  if (std::abs(y) > std::abs(x)) angle = 90 - angle;
  if (x < 0) angle = 180 - angle;
  return static_cast<float>(y < 0 ? -angle : angle);
}

inline float exp(double x) {
  const double bounded = std::clamp(x, -80.0, 80.0);
  const double twos = std::floor(bounded / std::numbers::ln2 + 0.5);
  const double rest = bounded - twos * std::numbers::ln2;
  double series = 1;
  for (int term = 8; term > 0; --term) series = 1 + series * (rest / term);
  return static_cast<float>(std::ldexp(series, static_cast<int>(twos)));
}

/// A base of 0 or less gives 0.
inline float pow(float base, float exponent) {
  if (base <= 0) return 0;
  int twos = 0;
  const double mantissa = std::frexp(base, &twos);
  const double z = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 17; odd > 0; odd -= 2) series = 1.0 / odd + z * z * series;
  return exp(exponent * (2 * z * series + twos * std::numbers::ln2));
}

/// A right-handed turn about a unit axis.
inline glm::quat turn(glm::vec3 axis, float angle_deg) {
  const glm::vec2 half = cos_sin(angle_deg / 2);
  return {half.x, axis * half.y};
}

}  // namespace forestlod::portable
