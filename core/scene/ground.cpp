#include "core/scene/ground.hpp"

namespace forestlod {

Mesh ground_mesh() {
  // Rings grow in equal ratios: two huge triangles would lose the depth precision that trunks need near the camera.
  constexpr uint32_t spokes = 8;
  constexpr uint32_t rings = 8;
  Mesh mesh;
  mesh.vertices.emplace_back();
  float radius_m = 32;
  for (uint32_t ring = 0; ring < rings; ++ring, radius_m *= 4) {
    const uint32_t first = 1 + ring * spokes;
    for (uint32_t spoke = 0; spoke < spokes; ++spoke) {
      const float angle = 2 * pi * static_cast<float>(spoke) / spokes;
      mesh.vertices.push_back({.position = glm::vec3(std::cos(angle), 0, std::sin(angle)) * radius_m});
      const uint32_t a = first + spoke;
      const uint32_t b = first + (spoke + 1) % spokes;
      if (ring == 0) {
        mesh.indices.insert(mesh.indices.end(), {0, b, a});
      } else {
        mesh.indices.insert(mesh.indices.end(), {a - spokes, b, a, a - spokes, b - spokes, b});
      }
    }
  }
  return mesh;
}

}  // namespace forestlod
