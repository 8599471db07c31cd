#include "core/tree/curl_variants.hpp"

#include "core/tree/curl.hpp"

namespace forestlod {

FlatLeaves find_curl_variants(std::span<const Mesh> base_leaves) {
  FlatLeaves flat{{base_leaves.begin(), base_leaves.end()}};
  for (uint32_t shape = 0; shape < base_leaves.size(); ++shape) flat.variants.push_back({shape});
  return flat;
}

Mesh curled_mesh(Mesh shape, glm::vec3 angles) {
  for (Vertex& vertex : shape.vertices) {
    vertex.normal = glsl::curled_normal(vertex.position, vertex.normal, angles);
    vertex.position = glsl::curled(vertex.position, angles);
  }
  return shape;
}

}  // namespace forestlod
