#include "core/tree/import/translucency.hpp"

#include "core/base/random.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/surface_point.hpp"

namespace forestlod {
namespace {

/// Of one base leaf: its solid area times its translucency, and that area.
glm::dvec2 translucent_area(const Mesh& leaf, const Material& material, size_t samples, Random& random) {
  const Texture& map = material.normal;
  glm::dvec2 sum(0);
  for (uint32_t triangle = 0; triangle < leaf.triangles(); ++triangle) {
    const float area = glm::length(area_normal(leaf, triangle));
    for (size_t sample = 0; sample < samples; ++sample) {
      const glm::vec2 weights{random.unit(), random.unit()};
      const glm::vec2 uv = SurfacePoint{leaf, triangle, weights.x + weights.y > 1 ? 1.0F - weights : weights}.uv();
      if (is_solid(material, uv))
        sum += glm::vec2(sample_bilinear(map.mips[0], map.wrap, uv, decode_unorm).a, 1) * area;
    }
  }
  return sum;
}

bool maps_translucency(const Material& material) {
  return !material.normal.mips.empty() && material.normal.mips[0].pixels[0].a < 255;
}

}  // namespace

void complete_translucency(Model& model) {
  const auto states_one = [](const Surface& surface) {
    return surface.leaves.triangles() > 0 && !surface.material.translucency.pixels.empty();
  };
  if (std::ranges::none_of(model.surfaces, states_one)) return;
  for (Surface& surface : model.surfaces) {
    if (!states_one(surface))
      surface.material.translucency = {1, 1, encode_unorm(glm::vec4(Prototype().translucency)).a};
  }
}

float mean_translucency(const Prototype& prototype) {
  if (std::ranges::none_of(prototype.materials, maps_translucency)) return prototype.translucency;
  std::vector<double> squared_scales(prototype.base_leaves.size());
  for (const Leaf& leaf : prototype.leaves) squared_scales[leaf.base] += leaf.scale * leaf.scale;
  const size_t samples = 1 + 100'000 / count_triangles(prototype.base_leaves);
  Random random(1);
  glm::dvec2 sum(0);
  for (size_t base = 0; const Mesh& leaf : prototype.base_leaves)
    sum += translucent_area(leaf, prototype.materials[leaf.material], samples, random) * squared_scales[base++];
  return sum.y > 0 ? static_cast<float>(sum.x / sum.y) : prototype.translucency;
}

}  // namespace forestlod
