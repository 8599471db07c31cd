#include "core/tree/leaf_area.hpp"

#include "core/image/mipmaps.hpp"
#include "core/image/sampling.hpp"

namespace forestlod {
namespace {

/// Samples a Fibonacci lattice on the parallelogram, folded onto its triangle.
float opaque_share(const Texture& texture, glm::vec2 a, glm::vec2 b, glm::vec2 c, size_t samples) {
  size_t opaque = 0;
  for (size_t sample = 0; sample < samples; ++sample) {
    const float place = static_cast<float>(sample) + 0.5F;
    glm::vec2 weight(place / static_cast<float>(samples), glm::fract(place * std::numbers::phi_v<float>));
    if (weight.x + weight.y > 1) weight = 1.0F - weight;
    if (sample_alpha(texture, a + (b - a) * weight.x + (c - a) * weight.y) >= alpha_cutoff) ++opaque;
  }
  return static_cast<float>(opaque) / static_cast<float>(samples);
}

}  // namespace

float opaque_area(const Mesh& mesh, const Material& material) {
  float area = 0;
  for (size_t first = 0; first < mesh.indices.size(); first += 3) {
    const Vertex& a = mesh.vertices[mesh.indices[first]];
    const Vertex& b = mesh.vertices[mesh.indices[first + 1]];
    const Vertex& c = mesh.vertices[mesh.indices[first + 2]];
    const float share =
        material.cutout ? opaque_share(material.albedo, a.uv, b.uv, c.uv, 1 + 1024 / mesh.triangles()) : 1;
    area += share * glm::length(glm::cross(b.position - a.position, c.position - a.position)) / 2;
  }
  return area;
}

}  // namespace forestlod
