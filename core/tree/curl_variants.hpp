#pragma once

#include "core/tree/prototype.hpp"

namespace forestlod {

/// A base leaf as a flat shape that is curled, then scaled, turned and moved.
struct CurlVariant {
  uint32_t shape = 0;
  /// For shaders/common/curl.glsl.
  glm::vec3 angles{0};
  /// Negative for a mirror image.
  float scale = 1;
  glm::quat rotation{1, 0, 0, 0};
  glm::vec3 position{0};
};

struct FlatLeaves {
  std::vector<Mesh> shapes;
  /// One for each base leaf.
  std::vector<CurlVariant> variants;
};

/// Base leaves share a shape where it rebuilds each within 0.3% of its length and its normals within 20 degrees, but
/// for their sign, with the same texture coordinates, colours and material. A shape lies in z = 0 where the bends
/// allow. A leaf that fits nothing is its own shape, unchanged. Deterministic, and near-linear in any case.
FlatLeaves find_curl_variants(std::span<const Mesh> base_leaves);

/// In the shape's own space.
Mesh curled_mesh(Mesh shape, glm::vec3 angles);

/// The farthest that the middle of an edge lies from the curled surface.
float curl_bulge(const Mesh& shape, glm::vec3 angles);

}  // namespace forestlod
