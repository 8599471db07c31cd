#include "core/tree/import/looks.hpp"

#include <algorithm>

#include "core/image/mipmaps.hpp"
#include "core/image/sampling.hpp"
#include "core/tree/import/mesh_tools.hpp"
#include "core/tree/surface_point.hpp"

namespace forestlod {
namespace {

bool is_green(glm::vec3 colour) { return colour.g > 1.15F * std::max(colour.r, colour.b); }
bool is_autumnal(glm::vec3 colour) { return colour.r > 0.3F && colour.b < 0.1F * colour.r; }

/// 1 for a plane, seen from one side or both; 1/2 for a tube; 1/3 for a ball.
float flatness(const glm::mat3& normal_moments) {
  float sum = 0;
  for (int i = 0; i < 3; ++i) sum += glm::dot(normal_moments[i], normal_moments[i]);
  return sum;
}

}  // namespace

LeafSign PieceLooks::leaf_sign(float tree_size) const {
  if (box.empty()) return LeafSign::none;
  if (is_cut_out()) return LeafSign::holes;
  const float share = size() / tree_size;
  if (flatness(normal_moments) > 0.6F && share < 0.6F) return LeafSign::flat;
  return is_green(colour) && share < 0.08F ? LeafSign::small_and_green : LeafSign::none;
}

PieceLooks look_at(const Mesh& mesh, std::span<const uint32_t> triangles, const SourceMaterial& material) {
  static constexpr std::array<glm::vec2, 4> probes{{{0.1F, 0.1F}, {0.8F, 0.1F}, {0.1F, 0.8F}, {0.33F, 0.33F}}};
  PieceLooks sum;
  for (const uint32_t triangle : triangles) {
    const glm::vec3 normal = area_normal(mesh, triangle) / 2.0F;
    const float area = glm::length(normal);
    if (area == 0) continue;
    sum.area += area;
    sum.normal_moments += glm::outerProduct(normal, normal / area);
    for (size_t corner = 0; corner < 3; ++corner) sum.box.add(corner_of(mesh, triangle, corner).position);
    for (const glm::vec2 probe : probes) {
      const SurfacePoint point{mesh, triangle, probe};
      const glm::vec4 texel = sample_bilinear(material.image, material.wrap, point.uv(), decode_srgb);
      const glm::vec3 colour = glm::vec3(texel) * point.colour() * material.factor;
      const bool is_hole = texel.a < alpha_cutoff;
      sum.colour += colour * (area / probes.size());
      if (is_hole) sum.hole_share += area / probes.size();
      if (is_hole || is_green(colour) || is_autumnal(colour)) sum.foliage_share += area / probes.size();
    }
  }
  const float total = std::max(sum.area, std::numeric_limits<float>::min());
  return {sum.box,
          sum.area,
          sum.normal_moments / total,
          sum.colour / total,
          sum.hole_share / total,
          sum.foliage_share / total};
}

}  // namespace forestlod
