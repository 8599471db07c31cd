#include "core/scene/scene.hpp"

namespace forestlod {

Stand::Stand(Prototype source)
    : prototype(std::move(source)), digest(digest_of(prototype)), bounds(measure_bounds(prototype)) {}

glsl::Crown Stand::crown() const {
  const glm::vec3 radii = glm::max(bounds.crown.size() / 2.0F, bounds.sphere.radius / 20);
  return {bounds.crown.centre(), prototype.translucency, 1.0F / radii, 0};
}

glsl::Light Environment::light() const {
  const float azimuth = glm::radians(sun_azimuth_deg);
  const float elevation = glm::radians(sun_elevation_deg);
  const glm::vec3 to_sun{std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
                         -std::cos(azimuth) * std::cos(elevation)};
  // A low sun crosses more air, which takes out the blue.
  const glm::vec3 sun = 2.4F * glm::exp(glm::vec3(-0.05F, -0.11F, -0.26F) / (to_sun.y + 0.08F));
  return {to_sun, 1.0F / 12'000, sun, 0};
}

size_t Scene::tree_count() const {
  size_t count = 0;
  for (const Stand& stand : stands) count += stand.trees.size();
  return count;
}

size_t Scene::triangle_count() const {
  size_t count = 0;
  for (const Stand& stand : stands) count += stand.trees.size() * count_triangles(stand.prototype);
  return count;
}

Digest Scene::digest() const {
  Digest all = digest_of(environment);
  for (const Stand& stand : stands) all = digest_of(all, stand.digest, stand.trees);
  return all;
}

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
