#include "techniques/leaf_splats/clump.hpp"

#include <algorithm>
#include <glm/packing.hpp>

#include "core/tree/surface_point.hpp"

namespace forestlod::leaf_splats {
namespace {

/// Keeps the colour of what never showed.
constexpr double least_weight = 0.02;

/// The code whose value is nearest. `value_of` rises.
uint32_t code_of(float value, float (*value_of)(uint32_t), uint32_t last) {
  uint32_t low = 0;
  for (uint32_t step = (last + 1) / 2; step > 0; step /= 2) {
    if (value_of(low + step - 1) + value_of(low + step) < 2 * value) low += step;
  }
  return low;
}

uint32_t pack_fields(glm::vec3 shares, uint32_t last, uint32_t bits) {
  const glm::uvec3 steps(glm::clamp(shares, 0.0F, 1.0F) * static_cast<float>(last) + 0.5F);
  return steps.x | steps.y << bits | steps.z << (2 * bits);
}

/// What `area` must be for the splat to show half of `area_m2` on average, as any surface does.
float area_for(const Splat& splat, float area_m2) { return area_m2 * cosine_ratio(splat) / glm::length(splat.spread); }

/// Half of a closed surface is behind the other half.
float front_area_m2(const Clump& clump, Kind kind) {
  return kind == Kind::wood ? clump.area_m2 * (1 + glm::length(clump.normal)) / 2 : clump.area_m2;
}

}  // namespace

Clump merge(std::span<const Clump> parts) {
  double area_m2 = 0;
  glm::dvec3 moment(0);
  for (const Clump& part : parts) {
    area_m2 += part.area_m2;
    moment += glm::dvec3(part.centre) * double{part.area_m2};
  }
  Clump whole{.area_m2 = static_cast<float>(area_m2), .centre = moment / area_m2, .exposure = 0};
  glm::dvec4 look(0);
  double look_weight = 0;
  for (const Clump& part : parts) {
    const float share = part.area_m2 / whole.area_m2;
    const glm::vec3 offset = part.centre - whole.centre;
    whole.covariance += (part.covariance + glm::outerProduct(offset, offset)) * share;
    whole.normals += part.normals * share;
    whole.normal += part.normal * share;
    whole.exposure += part.exposure * share;
    whole.reach_m = std::max(whole.reach_m, glm::length(offset) + part.reach_m);
    const double weight = share * (part.exposure + least_weight);
    look += glm::dvec4(part.albedo, part.tone) * weight;
    look_weight += weight;
  }
  whole.albedo = look / look_weight;
  whole.tone = static_cast<float>(look.w / look_weight);
  return whole;
}

Clump placed(Clump clump, float scale, const glm::mat3& rotation, glm::vec3 position) {
  clump.area_m2 *= scale * scale;
  clump.centre = position + rotation * clump.centre * scale;
  clump.covariance = rotation * clump.covariance * glm::transpose(rotation) * (scale * scale);
  clump.normals = rotation * clump.normals * glm::transpose(rotation);
  clump.normal = rotation * clump.normal;
  clump.reach_m *= scale;
  return clump;
}

std::vector<Clump> sample_surface(std::span<const Mesh> meshes, std::span<const Material> materials, size_t count) {
  const auto twice_area = [](const Mesh& mesh, size_t triangle) {
    const auto corner = [&](size_t index) { return mesh.vertices[mesh.indices[3 * triangle + index]].position; };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0));
  };
  double total_m2 = 0;
  for (const Mesh& mesh : meshes) {
    for (size_t triangle = 0; triangle < mesh.triangles(); ++triangle)
      total_m2 += glm::length(twice_area(mesh, triangle)) / 2;
  }
  const auto each_m2 = static_cast<float>(total_m2 / static_cast<double>(count));
  std::vector<Clump> samples;
  if (each_m2 <= 0) return samples;
  double due = 0.5;
  size_t number = 0;
  for (const Mesh& mesh : meshes) {
    const Material& material = materials[mesh.material];
    for (uint32_t triangle = 0; triangle < mesh.triangles(); ++triangle) {
      const glm::vec3 across = twice_area(mesh, triangle);
      const glm::vec3 normal = normalize_or(across, {0, 1, 0});
      due += glm::length(across) / 2 / each_m2;
      while (number < static_cast<size_t>(due)) {
        // The R2 sequence on the parallelogram, folded onto its triangle.
        glm::vec2 weights(
            glm::fract(static_cast<double>(++number) * glm::dvec2(0.7548776662466927, 0.5698402909980532)));
        if (weights.x + weights.y > 1) weights = 1.0F - weights;
        const SurfacePoint point{mesh, triangle, weights};
        if (!is_solid(material, point.uv())) continue;
        const glm::mat3 normals = glm::outerProduct(normal, normal);
        samples.push_back({.area_m2 = each_m2,
                           .centre = point.position(),
                           .covariance = (glm::mat3(1) - normals) * (each_m2 / 12),
                           .normals = normals,
                           .normal = normal,
                           .albedo = albedo_at(material, point),
                           .tone = point.crown_shade(),
                           .reach_m = std::sqrt(each_m2),
                           .joint = mesh.vertices[point.vertex(0)].joint});
      }
    }
  }
  return samples;
}

Splat splat_of(const Clump& clump, Kind kind) {
  const glm::mat3& matrix = clump.normals;
  const glm::vec3 spread = glm::sqrt(glm::max(glm::vec3(matrix[0][0], matrix[1][1], matrix[2][2]), 1e-8F));
  const float across_m = std::sqrt(6 * (clump.covariance[0][0] + clump.covariance[2][2]) + 1e-12F);
  const float up_m = std::sqrt(12 * clump.covariance[1][1] + 1e-12F);
  Splat splat{
      .centre = clump.centre,
      .spread = spread / std::max({spread.x, spread.y, spread.z}),
      .correlation = glm::vec3(matrix[1][2], matrix[0][2], matrix[0][1]) * spread / (spread.x * spread.y * spread.z),
      .width = across_m,
      .aspect = up_m / across_m};
  splat.area = area_for(splat, front_area_m2(clump, kind));
  if (kind == Kind::pieces_of_a_leaf) {
    splat.width = 30 * std::sqrt(clump.area_m2);
    splat.aspect = 1;
  }
  return splat;
}

PackedSplat pack_splat(const Clump& clump, Kind kind, const Sphere& bounds) {
  const Splat splat = splat_of(clump, kind);
  const uint32_t width = kind == Kind::pieces_of_a_leaf ? 63 : code_of(splat.width / bounds.radius, width_of_code, 63);
  const float width_m = width_of_code(width) * bounds.radius;
  const uint32_t aspect =
      code_of(kind == Kind::pieces_of_a_leaf ? 1 : splat.aspect * splat.width / width_m, aspect_of_code, 31);
  const uint32_t shape = pack_fields(splat.spread, 15, 4) | pack_fields(splat.correlation / 2.0F + 0.5F, 6, 3) << 12 |
                         width << 21 | aspect << 27;
  const float area = area_for(unpack_splat(0, shape), front_area_m2(clump, kind)) / (bounds.radius * bounds.radius);
  return {pack_fields((clump.centre - bounds.centre) / (2 * bounds.radius) + 0.5F, 255, 8) |
              code_of(area, area_of_code, 255) << 24,
          shape, glm::packUnorm4x8({glm::sqrt(glm::max(clump.albedo, 0.0F)), clump.tone})};
}

Splat splat_in(const PackedSplat& packed, glm::vec4 bounds) {
  Splat splat = unpack_splat(packed.place, packed.shape);
  splat.centre = glm::vec3(bounds) + splat.centre * bounds.w;
  splat.area *= bounds.w * bounds.w;
  splat.width *= bounds.w;
  return splat;
}

}  // namespace forestlod::leaf_splats
