#include "core/render/view.hpp"

namespace forestlod {

glm::mat3 View::ray_from_clip() const {
  const glm::mat3 axes = camera.world_from_camera();
  const glm::vec2 half_frame = glm::vec2(size_px) / 2.0F / focal_px();
  const glm::vec2 offset = offset_px / focal_px();
  return {axes[0] * half_frame.x, axes[1] * half_frame.y, axes * glm::vec3(offset, 1)};
}

glm::mat4 View::clip_from_world() const {
  if (cascade) return cascade->clip_from_world;
  const glm::dmat3 rows = glm::transpose(glm::inverse(glm::dmat3(ray_from_clip())));
  const auto row = [&](int index) { return glm::dvec4(rows[index], -glm::dot(rows[index], glm::dvec3(camera.eye))); };
  return glm::transpose(glm::dmat4(row(0), row(1), glm::dvec4(0, 0, 0, near_plane_m), row(2)));
}

glsl::Frustum View::own_frustum() const {
  if (cascade) return cascade->frustum;
  const glm::mat3 axes = camera.world_from_camera();
  const glm::vec2 slope = (glm::vec2(size_px) / 2.0F + 1.0F) / focal_px();
  const auto plane = [&](glm::vec3 inward) {
    const glm::vec3 normal = glm::normalize(axes * inward);
    return glm::vec4(normal, -glm::dot(normal, camera.eye));
  };
  return {{plane({1, 0, slope.x}), plane({-1, 0, slope.x}), plane({0, 1, slope.y}), plane({0, -1, slope.y}),
           plane({0, 0, 1})}};
}

glsl::FrameData View::frame_data() const {
  return {.clip_from_world = clip_from_world(),
          .ray_from_clip = glm::mat4(ray_from_clip()),
          .frustum = frustum(),
          .light = environment.light(),
          .wind = wind(),
          .season = environment.season(),
          .eye = camera.eye,
          .noise_phase = noise_phase,
          .noise_origin = cascade ? cascade->noise_origin : glm::vec2(0)};
}

}  // namespace forestlod
