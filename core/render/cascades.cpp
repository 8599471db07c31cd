#include "core/render/cascades.hpp"

#include <algorithm>
#include <utility>

namespace forestlod {
namespace {

/// Far enough that every tree of a cascade sees the sun the same way.
constexpr double sun_distance_m = 1e6;
/// The shells' ends rise in equal ratios from this share of the shadow distance.
constexpr double nearest_share = 1.0 / 100;
/// For the snap, the bias and the filter.
constexpr int margin_px = 4;
/// That of dither.glsl.
constexpr double noise_period_px = 256;

struct Ball {
  glm::dvec3 centre;
  double radius_m;
};

/// Round the part of the view's cone that is between two distances from the eye.
Ball ball_round_shell(const View& view, double from_m, double to_m) {
  const double cosine = std::cos(std::atan(glm::length(glm::dvec2(view.size_px) / 2.0 + 1.0) / view.focal_px()));
  const double ahead_m = std::min((from_m + to_m) / (2 * cosine), to_m * cosine);
  return {glm::dvec3(view.camera.eye) + glm::dvec3(view.camera.world_from_camera()[2]) * ahead_m,
          std::sqrt(to_m * to_m - 2 * ahead_m * to_m * cosine + ahead_m * ahead_m)};
}

/// `axes` are right, down and toward the sun. The cube's centre is along them.
Cascade cascade_of(const glm::dmat3& axes, glm::dvec3 centre, double edge_m) {
  const auto from_centre = [&](int axis) { return glm::dvec4(axes[axis], -centre[axis]); };
  const glm::dvec4 one(0, 0, 0, 1);
  const auto face = [&](int axis, double sign) { return glm::vec4(from_centre(axis) * sign + one * (edge_m / 2)); };
  const glm::dmat4 rows(from_centre(0) * (2 / edge_m), from_centre(1) * (2 / edge_m),
                        from_centre(2) / edge_m + one * 0.5, one);
  return {.clip_from_world = glm::transpose(rows),
          .frustum = {{face(0, 1), face(0, -1), face(1, 1), face(1, -1), face(2, 1)}}};
}

}  // namespace

Cascades fit_cascades(const View& view) {
  const Environment& environment = view.environment;
  const int count = environment.shadow_cascades;
  const int map_px = environment.shadow_map_px;
  const glm::vec3 to_sun = environment.sun().direction();
  const glm::mat3 facing = Camera{to_sun, glm::vec3(0)}.world_from_camera();
  const glm::dmat3 axes(facing[0], facing[1], to_sun);

  Cascades fitted{.maps = {.right = facing[0],
                           .texel = 1 / static_cast<float>(map_px),
                           .down = facing[1],
                           .share_of_texture = 1 / static_cast<float>(count)}};
  double from_m = 0;
  for (int index = 0; index < count; ++index) {
    const double to_m = environment.shadow_distance_m * std::pow(nearest_share, 1 - (index + 1.0) / count);
    const Ball ball = ball_round_shell(view, std::exchange(from_m, to_m), to_m);
    const double texel_m = 2 * ball.radius_m / (map_px - 2 * margin_px);
    const glm::dvec3 centre_px = glm::round(ball.centre * axes / texel_m);
    const glm::dvec3 centre = centre_px * texel_m;

    Cascade cascade = cascade_of(axes, centre, texel_m * map_px);
    cascade.number = index;
    cascade.noise_origin = glm::mod(glm::dvec2(centre_px) - glm::dvec2(index * map_px, 0), noise_period_px);
    fitted.views.push_back({.camera = {axes * (centre + glm::dvec3(0, 0, sun_distance_m)), axes * centre},
                            .size_px = glm::ivec2(map_px),
                            .time_s = view.time_s,
                            .cut = view.cut,
                            .environment = environment,
                            .stir = view.stir,
                            .cascade = cascade});
    fitted.maps.cubes[index] = glm::vec4(centre, 1 / (texel_m * map_px));
    for (int rest = index; rest < max_cascades; ++rest) fitted.maps.ends_m[rest] = static_cast<float>(to_m);
  }
  return fitted;
}

}  // namespace forestlod
