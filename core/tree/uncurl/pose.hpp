#pragma once

#include <span>
#include <vector>

#include "core/base/math.hpp"

// The inverse of shaders/common/curl.glsl, and least-squares fits of it. Leaves here are about 1 long.

namespace forestlod::uncurl {

using Points = std::vector<glm::dvec3>;

/// Takes a leaf back to its shape: a similarity, and then the three bends undone.
struct Pose {
  /// Orthogonal. It may mirror.
  glm::dmat3 axes{1};
  double scale = 1;
  glm::dvec3 offset{0};
  glm::dvec3 angles{0};

  /// `side` is the sign of the result's x. A fold brings the two halves together, so the point alone cannot tell it.
  glm::dvec3 unbent(glm::dvec3 point, double side) const;
  /// At a point of the shape.
  glm::dvec3 unbent_normal(glm::dvec3 normal, glm::dvec3 on_shape) const;
};

/// Where one point of several leaves lies on their common shape.
struct Consensus {
  glm::dvec3 mean{0};
  double side = 1;
};

/// `points` has one for each pose.
Consensus consensus(std::span<const Pose> poses, std::span<const glm::dvec3> points);

/// The similarity that best takes `leaf` to `shape` (Umeyama 1991), with no bends.
Pose align(const Points& leaf, const Points& shape, bool mirrored);

// These refine poses by Levenberg-Marquardt, and return the root mean square of what is left.

/// Onto a known shape.
double fit_to_shape(const Points& leaf, const Points& shape, Pose& pose);

/// How a shape is held to the plane z = 0: wholly, weakly, or not at all.
enum class Relief { flat, low, free };

/// Onto one unknown shape. The first pose keeps its scale.
double fit_together(std::span<const Points> leaves, Relief relief, std::vector<Pose>& poses);

}  // namespace forestlod::uncurl
