#include "core/scene/bodies/bodies.hpp"

#include <algorithm>

#include "core/image/colour.hpp"
#include "core/scene/bodies/body_model.hpp"
#include "core/scene/bodies/figure.hpp"
#include "core/tree/import/mesh_tools.hpp"

namespace forestlod {
namespace {

constexpr float figure_height_m = 1.75F;
constexpr float ball_height_m = 0.5F;
constexpr float turning_s = 0.4F;
constexpr glm::vec3 out_of_sight{0, -20'000, 0};

std::vector<Body::Stop> stops_along(std::span<const Waypoint> path) {
  std::vector<Body::Stop> stops;
  std::optional<float> heading_rad;
  for (const Waypoint& next : path) {
    const glm::vec2 step = stops.empty() ? glm::vec2(0) : seen_from_above(next.place - stops.back().at.place);
    if (glm::length(step) > 1e-4F) {
      const float wanted_rad = std::atan2(step.x, step.y);
      // It starts out facing the way that it first goes.
      for (size_t index = heading_rad ? stops.size() - 1 : 0; index < stops.size(); ++index) {
        stops[index].heading_rad =
            heading_rad ? *heading_rad + std::remainder(wanted_rad - *heading_rad, 2 * pi) : wanted_rad;
      }
      heading_rad = stops.back().heading_rad;
    }
    stops.push_back({next, (stops.empty() ? 0 : stops.back().walked_m) + glm::length(step), heading_rad.value_or(0)});
  }
  return stops;
}

Body::Stop stop_at(std::span<const Body::Stop> stops, float time_s) {
  const auto next = std::ranges::upper_bound(stops, time_s, {}, [](const Body::Stop& stop) { return stop.at.time_s; });
  if (next == stops.begin()) return stops.front();
  if (next == stops.end()) return stops.back();
  const Body::Stop& from = *(next - 1);
  const Body::Stop& before = next - 1 == stops.begin() ? from : *(next - 2);
  const float lasts_s = next->at.time_s - from.at.time_s;
  const float along = (time_s - from.at.time_s) / lasts_s;
  const float turned = glm::smoothstep(0.0F, std::min(turning_s, lasts_s), time_s - from.at.time_s);
  return {{time_s, glm::mix(from.at.place, next->at.place, along)},
          std::lerp(from.walked_m, next->walked_m, along),
          std::lerp(before.heading_rad, from.heading_rad, turned)};
}

void add_limbs(const Body& body, float time_s, const Terrain& terrain, std::vector<Rigid>& limbs) {
  if (body.stops.empty()) return limbs.push_back({.shift = out_of_sight});
  const Body::Stop now = stop_at(body.stops, time_s);
  const glm::vec3 ground(0, terrain.height_at(seen_from_above(now.at.place)), 0);
  const Rigid whole{turn_by({0, now.heading_rad, 0}), now.at.place + ground};
  if (body.shape != BodyShape::figure) return limbs.push_back(whole);
  const float speed_m_s =
      (stop_at(body.stops, time_s + 0.25F).walked_m - stop_at(body.stops, time_s - 0.25F).walked_m) * 2;
  const float vigour = std::min(speed_m_s / (0.5F * body.height_m), 1.0F);
  for (const Rigid& limb : figure_pose(now.walked_m / (figure_stride * body.height_m), vigour)) {
    limbs.push_back(whole * Rigid{limb.turn, limb.shift * body.height_m});
  }
}

Mesh mesh_of(const BodySpec& spec, std::vector<std::string>& notes) {
  if (spec.shape == BodyShape::model) return read_body_model(spec.model, spec.height_m, notes);
  const bool is_figure = spec.shape == BodyShape::figure;
  Mesh mesh = mesh_of_capsules(is_figure ? figure_capsules() : std::vector{ball_capsule()}, spec.triangles);
  for (Vertex& vertex : mesh.vertices)
    vertex.position *= spec.height_m.value_or(is_figure ? figure_height_m : ball_height_m);
  return mesh;
}

}  // namespace

std::vector<Rigid> Bodies::limbs_at(double time_s, const Terrain& terrain) const {
  std::vector<Rigid> limbs;
  for (const Body& body : all) add_limbs(body, static_cast<float>(time_s), terrain, limbs);
  return limbs;
}

Mesh Bodies::joined() const {
  Mesh mesh;
  for (const Body& body : all) append_mesh(body.mesh, mesh);
  return mesh;
}

Mesh Bodies::posed(std::span<const Rigid> limbs) const {
  Mesh moved = joined();
  for (Vertex& vertex : moved.vertices) {
    vertex.position = limbs[vertex.joint] * vertex.position;
    vertex.normal = limbs[vertex.joint].turn * vertex.normal;
  }
  return moved;
}

const Body* Bodies::steered() const {
  const auto found = std::ranges::find_if(all, [](const Body& body) { return body.stops.empty(); });
  return found != all.end() ? &*found : nullptr;
}

Bodies make_bodies(std::span<const BodySpec> specs, std::vector<std::string>& notes) {
  Bodies bodies;
  for (const BodySpec& spec : specs) {
    Body& body =
        bodies.all.emplace_back(spec.shape, 0, bodies.limb_count, mesh_of(spec, notes), stops_along(spec.path));
    for (Vertex& vertex : body.mesh.vertices) {
      body.height_m = std::max(body.height_m, vertex.position.y);
      vertex.colour = encode_unorm({spec.colour, 1});
      vertex.joint += body.first_limb;
    }
    bodies.limb_count += spec.shape == BodyShape::figure ? figure_limbs : 1;
  }
  return bodies;
}

}  // namespace forestlod
