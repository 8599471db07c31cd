#include "core/scene/bodies/body_spec.hpp"

#include <fmt/format.h>

#include "core/base/schema.hpp"
#include "core/scene/camera_path.hpp"
#include "core/scene/land_spec.hpp"

namespace forestlod {
namespace {

constexpr Range height_range_m{0.05, 50};
constexpr Range time_range_s{0, duration_range_s.high};
constexpr Range place_range_m{-world_reach_m, world_reach_m};
constexpr size_t max_waypoints = 20'000;

Params body_params(BodySpec& body) {
  Params params{{"colour", &body.colour, {0, 1}, "Linear red, green and blue"}};
  if (body.shape == BodyShape::model) return params;
  params.push_back({"shape", Choice(&body.shape, body_shape_names), {}, "A walking figure or a ball"});
  params.push_back({"triangles", &body.triangles, {1000, 1'000'000}, "About how many it has"});
  return params;
}

Waypoint read_waypoint(const JsonNode& node) {
  node.allow_keys({"time_s", "at"});
  const std::vector<JsonNode> parts = node.at("at").items(2, 3);
  return {static_cast<float>(node.at("time_s").number(time_range_s)),
          {parts.front().number(place_range_m), parts.size() == 3 ? parts[1].number(place_range_m) : 0,
           parts.back().number(place_range_m)}};
}

std::vector<Waypoint> read_waypoints(const JsonNode& list) {
  std::vector<Waypoint> path;
  for (const JsonNode& node : list.items(1, max_waypoints)) {
    const Waypoint next = read_waypoint(node);
    if (!path.empty() && next.time_s <= path.back().time_s) node.at("time_s").fail("must be later than the one before");
    const double speed_m_s =
        path.empty() ? 0 : glm::distance(next.place, path.back().place) / (next.time_s - path.back().time_s);
    if (speed_m_s > max_body_speed_m_s) {
      node.fail(fmt::format("it takes {:.0f} m/s to get here, and the limit is {}; allow more time", speed_m_s,
                            max_body_speed_m_s));
    }
    path.push_back(next);
  }
  return path;
}

}  // namespace

BodySpec read_body(const JsonNode& node) {
  BodySpec body;
  if (const auto model = node.find("model")) {
    if (node.find("shape")) node.fail(R"(give "shape" or "model", not both)");
    body.shape = BodyShape::model;
    body.model = model->existing_file();
  }
  read_params(node, body_params(body), {"model", "height_m", "path"});
  if (const auto height = node.find("height_m")) body.height_m = static_cast<float>(height->number(height_range_m));
  if (body.shape != BodyShape::ball || node.find("path")) body.path = read_waypoints(node.at("path"));
  return body;
}

Json body_to_json(BodySpec body) {
  Json entry = params_to_json(body_params(body));
  if (body.shape == BodyShape::model) entry["model"] = weakly_canonical(body.model).string();
  if (body.height_m) entry["height_m"] = as_written(*body.height_m);
  for (const auto& [time_s, place] : body.path) {
    entry["path"].push_back(
        {{"time_s", as_written(time_s)}, {"at", {as_written(place.x), as_written(place.y), as_written(place.z)}}});
  }
  return entry;
}

Json body_schema() {
  using namespace schema;
  const Json waypoint =
      object({},
             {{"time_s", number(time_range_s, "When it is here")},
              {"at", list(number(place_range_m, "x and z, or x, the height above the ground and z"), 2, 3)}},
             {"time_s", "at"});
  BodySpec body;
  return object(body_params(body), {{"model", text("A model file, instead of a shape")},
                                    {"height_m", number(height_range_m, "Scales it to this height")},
                                    {"path", list(waypoint, 1, max_waypoints)}});
}

}  // namespace forestlod
