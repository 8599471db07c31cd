#pragma once

#include <array>
#include <glm/vec3.hpp>

namespace forestlod {

/// How a tree's leaves change through the year.
struct Seasons {
  /// The colours that a leaf turns through: early, at the peak, and late.
  std::array<glm::vec3, 3> autumn_srgb{{{0.62F, 0.6F, 0.18F}, {0.78F, 0.55F, 0.14F}, {0.48F, 0.31F, 0.14F}}};
  /// Linear; multiplies young leaves.
  glm::vec3 spring_tint{1.4F, 1.35F, 0.9F};
  /// An evergreen looks the same all year.
  bool evergreen = false;

  static void fields(auto& self, auto& visit) { visit(self.autumn_srgb, self.spring_tint, self.evergreen); }
};

}  // namespace forestlod
