#pragma once

#include <glm/gtc/quaternion.hpp>

#include "core/base/math.hpp"

namespace forestlod {

/// A turn about the origin, then a shift. Shaders read it as two vec4.
struct Rigid {
  glm::quat turn{1, 0, 0, 0};
  glm::vec3 shift{0};
  float unused = 0;

  static Rigid about(glm::vec3 pivot, glm::quat turn) { return {turn, pivot - turn * pivot}; }

  glm::vec3 operator*(glm::vec3 point) const { return turn * point + shift; }
  /// `first`, then this.
  Rigid operator*(const Rigid& first) const { return {turn * first.turn, *this * first.shift}; }
  bool operator==(const Rigid&) const = default;
};
static_assert(sizeof(Rigid) == 32 && offsetof(glm::quat, w) == 12);

inline Rigid between(const Rigid& from, const Rigid& to, float along) {
  return {glm::slerp(from.turn, to.turn, along), glm::mix(from.shift, to.shift, along)};
}

/// The farthest apart that two turns can take a point one metre from their pivot.
inline float chord_between(glm::quat a, glm::quat b) {
  const glm::quat apart = a * glm::conjugate(b);
  return 2 * glm::length(glm::vec3(apart.x, apart.y, apart.z));
}

/// The farthest apart that they can take a point of `sphere`.
inline float farthest_apart_m(const Rigid& a, const Rigid& b, const Sphere& sphere) {
  return glm::distance(a * sphere.centre, b * sphere.centre) + chord_between(a.turn, b.turn) * sphere.radius;
}

/// From a rotation vector: along the axis, and as long as the angle in radians.
inline glm::quat turn_by(glm::vec3 angles) {
  const float angle = glm::length(angles);
  return angle > 1e-12F ? glm::angleAxis(angle, angles / angle) : glm::quat(1, 0, 0, 0);
}

inline glm::vec3 angles_of(glm::quat turn) {
  const glm::vec3 axis = glm::vec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0F : 1.0F);
  const float sine = glm::length(axis);
  return sine > 1e-12F ? axis * (2 * std::atan2(sine, std::abs(turn.w)) / sine) : glm::vec3(0);
}

}  // namespace forestlod
