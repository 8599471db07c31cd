#pragma once

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/glm.hpp>
#include <limits>
#include <numbers>

namespace forestlod {

inline constexpr float pi = std::numbers::pi_v<float>;

struct Sphere {
  glm::vec3 centre{0};
  float radius = 0;
};

/// Axis-aligned; empty until a point is added.
struct Box {
  glm::vec3 low{std::numeric_limits<float>::max()};
  glm::vec3 high{std::numeric_limits<float>::lowest()};

  void add(glm::vec3 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  void add(const Box& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  void add(const Sphere& sphere) { add(Box{sphere.centre - sphere.radius, sphere.centre + sphere.radius}); }
  bool empty() const { return low.x > high.x; }
  glm::vec3 centre() const { return (low + high) * 0.5F; }
  glm::vec3 size() const { return high - low; }
};

/// A right-handed orthonormal basis whose third column is the unit vector `z` (Duff and others 2017).
inline glm::mat3 basis_around(glm::vec3 z) {
  const float sign = z.z < 0 ? -1.0F : 1.0F;
  const float a = -1 / (sign + z.z);
  const float b = z.x * z.y * a;
  return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

/// `fallback` where `v` has no direction.
inline glm::vec3 normalize_or(glm::vec3 v, glm::vec3 fallback) {
  const float length = glm::length(v);
  return length > 1e-18F ? v / length : fallback;
}

}  // namespace forestlod
