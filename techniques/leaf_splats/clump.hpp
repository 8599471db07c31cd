#pragma once

#include <span>
#include <vector>

#include "core/tree/prototype.hpp"
#include "techniques/leaf_splats/gpu_data.hpp"

namespace forestlod::leaf_splats {

/// Some surface, by its moments: a sample of a mesh, a leaf, a tree, or many of one of those. Means are by area.
struct Clump {
  /// Of one side.
  float area_m2 = 0;
  glm::vec3 centre{0};
  glm::mat3 covariance{0};
  /// The means of the normal times itself, and of the normal.
  glm::mat3 normals{0};
  glm::vec3 normal{0};
  /// The share that shows from outside the tree. The next two are means over that share.
  float exposure = 1;
  glm::vec3 albedo{0};
  /// The leaves' turn order, or the wood's crown shade.
  float tone = 0;
  /// All of it lies this near its centre.
  float reach_m = 0;
  /// These two are of one element: its number, and the joint that moves it.
  uint32_t source = 0;
  uint32_t joint = 0;

  glm::vec3 variance_m2() const { return {covariance[0][0], covariance[1][1], covariance[2][2]}; }
  /// Of a face of the cube that has its variance.
  float extent_m2() const { return 4 * glm::dot(variance_m2(), glm::vec3(1)); }
  /// About the share of that which it hides.
  float fill() const { return area_m2 / std::hypot(area_m2, 2 * extent_m2()); }
  /// The error of drawing it as one splat in the open: the area that it hides, times the area of its extent.
  float distortion_m4() const { return fill() * extent_m2() * extent_m2(); }
};

/// What a hierarchy's elements are.
enum class Kind { pieces_of_a_leaf, leaves, wood, trees };

/// `parts` is not empty, and each has some area.
Clump merge(std::span<const Clump> parts);

/// Scaled, then rotated, then moved.
Clump placed(Clump clump, float scale, const glm::mat3& rotation, glm::vec3 position);

/// About `count` points, spread evenly over `meshes`, less those that a material cuts away.
std::vector<Clump> sample_surface(std::span<const Mesh> meshes, std::span<const Material> materials, size_t count);

/// In the clump's own space and units.
Splat splat_of(const Clump& clump, Kind kind);
PackedSplat pack_splat(const Clump& clump, Kind kind, const Sphere& bounds);
/// Undoes that.
Splat splat_in(const PackedSplat& packed, glm::vec4 bounds);

}  // namespace forestlod::leaf_splats
