#include "core/tree/leaf_area.hpp"

#include "core/image/mipmaps.hpp"
#include "core/image/sampling.hpp"

namespace forestlod {

float opaque_share(const Material& material, const std::array<glm::vec2, 3>& uvs, size_t samples, size_t number) {
  if (!material.cutout) return 1;
  // A Fibonacci lattice on the parallelogram, folded onto its triangle.
  const glm::vec2 shift = static_cast<float>(number % 4096) * glm::vec2(0.7548777F, 0.5698403F);
  size_t opaque = 0;
  for (size_t sample = 0; sample < samples; ++sample) {
    const float place = static_cast<float>(sample) + 0.5F;
    glm::vec2 weight =
        glm::fract(shift + glm::vec2(place / static_cast<float>(samples), place * std::numbers::phi_v<float>));
    if (weight.x + weight.y > 1) weight = 1.0F - weight;
    const glm::vec2 uv = uvs[0] + (uvs[1] - uvs[0]) * weight.x + (uvs[2] - uvs[0]) * weight.y;
    if (sample_alpha(material.albedo, uv) >= alpha_cutoff) ++opaque;
  }
  return static_cast<float>(opaque) / static_cast<float>(samples);
}

float opaque_area(const Mesh& mesh, const Material& material) {
  float area = 0;
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const Vertex& a = mesh.vertices[mesh.indices[first]];
    const Vertex& b = mesh.vertices[mesh.indices[first + 1]];
    const Vertex& c = mesh.vertices[mesh.indices[first + 2]];
    const float share = opaque_share(material, {a.uv, b.uv, c.uv}, 1 + 1024 / mesh.triangles());
    area += share * glm::length(glm::cross(b.position - a.position, c.position - a.position)) / 2;
  }
  return area;
}

}  // namespace forestlod
