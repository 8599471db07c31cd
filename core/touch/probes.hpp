#pragma once

#include "core/tree/prototype.hpp"

namespace forestlod {

/// Where a body feels for leaves: along a ray through a point of its surface.
struct Probe {
  glm::vec3 position{0};
  /// How far in the ray starts: half way through the body.
  float depth_m = 0;
  glm::vec3 normal{0};
};

/// Neighbours on one limb, which are traced together.
struct ProbePatch {
  static constexpr size_t most = 16;

  uint32_t limb = 0;
  std::vector<Probe> probes;
};

/// A probe at each vertex, and more on triangles that a leaf could slip through. A vertex's joint is its limb.
/// Points inside another part are left out. A surface with no inside gets probes on both sides.
std::vector<ProbePatch> make_probes(const Mesh& body);

}  // namespace forestlod
