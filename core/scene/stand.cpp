#include "core/scene/stand.hpp"

#include <utility>

#include "core/image/colour.hpp"
#include "core/tree/joints.hpp"
#include "core/tree/leaf_order.hpp"
#include "core/tree/surface_point.hpp"

namespace forestlod {
namespace {

/// Of the solid parts of the base leaves, by area.
float mean_leaf_luminance(const Prototype& prototype) {
  constexpr int steps = 6;
  glm::dvec2 sum(0);
  for (const Mesh& leaf : std::span(prototype.base_leaves).first(std::min<size_t>(prototype.base_leaves.size(), 64))) {
    const Material& material = prototype.materials[leaf.material];
    for (uint32_t triangle = 0; triangle < leaf.triangles(); ++triangle) {
      const auto at = [&](glm::vec2 weights) { return SurfacePoint{leaf, triangle, weights}; };
      const glm::vec3 corner = at({0, 0}).position();
      const float area = glm::length(glm::cross(at({1, 0}).position() - corner, at({0, 1}).position() - corner));
      for (int sample = 0; sample < steps * steps; ++sample) {
        const glm::vec2 weights = (glm::vec2(sample % steps, sample / steps) + 0.3F) / float{steps};
        if (weights.x + weights.y > 1 || !is_solid(material, at(weights).uv())) continue;
        sum += glm::vec2(glsl::luminance(albedo_at(material, at(weights))), 1) * area;
      }
    }
  }
  return sum.y > 0 ? std::max(static_cast<float>(sum.x / sum.y), 1e-3F) : 1;
}

glsl::Crown crown_of(const Prototype& prototype, const TreeBounds& bounds, const Sway& sway) {
  const Seasons& seasons = prototype.seasons;
  const float luminance = mean_leaf_luminance(prototype);
  const auto turned = [&](size_t stage) {
    return glm::vec3(decode_srgb(encode_unorm({seasons.autumn_srgb.at(stage), 1}))) / luminance;
  };
  return {.centre = bounds.crown.centre(),
          .translucency = prototype.translucency,
          .inverse_radii = 1.0F / glm::max(bounds.crown.size() / 2.0F, bounds.sphere.radius / 20),
          .deciduous = seasons.evergreen ? 0.0F : 1.0F,
          .autumn_early = turned(0),
          .height_m = std::max(bounds.height_m(), 1e-3F),
          .autumn_peak = turned(1),
          .trunk_flex = sway.trunk_flex,
          .autumn_late = turned(2),
          .trunk_hz = sway.trunk_hz,
          .spring_tint = seasons.spring_tint,
          .branch_reach_m = sway.reach_m};
}

/// Only `max_joints` of its stems sway by themselves, so that more joints, for bodies, do not change the wind.
Sway sway_of_planted(const Prototype& prototype, const TreeBounds& bounds) {
  if (prototype.joints.size() <= max_joints) return sway_of(prototype, bounds);
  Prototype fewer = prototype;
  const std::vector<uint32_t> renamed = keep_swaying_joints(fewer);
  Sway sway = sway_of(fewer, bounds);
  const std::vector<Sway::Branch> kept = std::exchange(sway.branches, std::vector<Sway::Branch>(renamed.size()));
  for (size_t joint = 1; joint < renamed.size(); ++joint) {
    const uint32_t parent = prototype.joints[joint].parent;
    if (renamed[joint] != renamed[parent]) sway.branches[joint] = kept[renamed[joint]];
    sway.branches[joint].parent = parent;
  }
  return sway;
}

Prototype ready_for_weather(Prototype prototype, size_t most_joints) {
  keep_swaying_joints(prototype, most_joints);
  order_leaves(prototype.leaves);
  return prototype;
}

}  // namespace

Stand::Stand(Prototype source, size_t most_joints)
    : prototype(ready_for_weather(std::move(source), most_joints)),
      digest(digest_of(prototype)),
      bounds(measure_bounds(prototype)),
      sway(sway_of_planted(prototype, bounds)),
      crown(crown_of(prototype, bounds, sway)) {}

Tree upright_tree(glm::vec3 position, float yaw_rad) {
  return {.position = position,
          .scale = 1,
          .facing = {std::cos(yaw_rad), std::sin(yaw_rad)},
          .random = 0.5F,
          .fade = 1,
          .tint = glm::vec3(1),
          .pose = 0};
}

}  // namespace forestlod
