#include "core/scene/camera_path.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "core/base/schema.hpp"
#include "core/scene/path_shapes.hpp"
#include "core/scene/scene.hpp"

namespace forestlod {
namespace {

constexpr size_t max_keyframes = 100'000;

/// Two keyframes, and how far a time is from the first to the second.
struct Stretch {
  size_t from;
  size_t to;
  float along;
};

Stretch stretch_at(std::span<const Keyframe> keyframes, float time_s) {
  const auto next =
      static_cast<size_t>(std::ranges::upper_bound(keyframes, time_s, {}, &Keyframe::time_s) - keyframes.begin());
  if (next == 0) return {0, 0, 0};
  if (next == keyframes.size()) return {next - 1, next - 1, 0};
  const float from_s = keyframes[next - 1].time_s;
  return {next - 1, next, (time_s - from_s) / (keyframes[next].time_s - from_s)};
}

Course through(const PathSpec& spec, const Terrain& terrain) {
  return [&](float along) {
    const auto [from, to, t] = stretch_at(spec.keyframes, along * spec.keyframes.back().time_s);
    const Camera& a = spec.keyframes[from].camera;
    const Camera& b = spec.keyframes[to].camera;
    glm::vec3 eye = glm::mix(a.eye, b.eye, t);
    glm::vec3 target = glm::mix(a.target, b.target, t);
    // A camera that turns right round meets its own target halfway.
    if (target == eye) target = eye + b.target - b.eye;
    if (spec.above_ground) {
      for (glm::vec3* point : {&eye, &target}) point->y += terrain.height_at(seen_from_above(*point));
    }
    return Camera{eye, target, glm::mix(a.fov_deg, b.fov_deg, t)};
  };
}

/// The environment along a path. Each keyframe changes what the one before it left, and time 0 has the scene's.
class Weather {
 public:
  Weather(std::vector<Keyframe> keyframes, Environment environment) : keyframes_(std::move(keyframes)) {
    if (keyframes_.empty() || keyframes_.front().time_s > 0) keyframes_.insert(keyframes_.begin(), Keyframe());
    for (const Keyframe& key : keyframes_) {
      environment.read(JsonNode::parse(key.environment, "environment"));
      environments_.push_back(environment);
    }
  }

  Environment at(float time_s) const {
    const auto [from, to, along] = stretch_at(keyframes_, time_s);
    return between(environments_[from], environments_[to], along);
  }

 private:
  std::vector<Keyframe> keyframes_;
  std::vector<Environment> environments_;
};

Params keyframe_params(Keyframe& key, bool moves_camera) {
  constexpr Range reach_m{-100'000, 100'000};
  const Param time{"time_s", &key.time_s, {0, duration_range_s.high}, "When this keyframe is reached"};
  if (!moves_camera) return {time};
  return {time,
          {"eye", &key.camera.eye, reach_m, "Where the camera is"},
          {"target", &key.camera.target, reach_m, "What it looks at"},
          {"fov_deg", &key.camera.fov_deg, {1, 120}, "Its vertical field of view"}};
}

Params camera_params(PathSpec& spec) {
  return {{"above_ground", &spec.above_ground, {}, "Whether the heights of eye and target are over the terrain"}};
}

void refuse_beside_shape(const JsonNode& node, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (node.find(key)) node.at(key).fail(R"(the path's "shape" moves the camera; remove one of the two)");
  }
}

Keyframe read_keyframe(const JsonNode& node, bool moves_camera) {
  Keyframe key;
  if (!moves_camera) refuse_beside_shape(node, {"eye", "target", "fov_deg"});
  read_params(node, keyframe_params(key, moves_camera), {"environment"});
  node.at("time_s");
  if (moves_camera) {
    for (const char* needed : {"eye", "target"}) node.at(needed);
    if (key.camera.eye == key.camera.target) node.fail("the target must differ from the eye");
  }
  if (const auto changes = node.find("environment")) {
    Environment().read(*changes);
    key.environment = changes->json().dump();
  }
  return key;
}

PathShape read_shape(const JsonNode& node) { return static_cast<PathShape>(node.choice("path", path_shape_names)); }

PathSpec read_keyframes(const JsonNode& root, std::optional<std::string> file_name) {
  PathSpec spec{.name = "keyframes", .shape = std::nullopt};
  read_params(root, camera_params(spec), {"name", "shape", "keyframes"});
  if (const auto node = root.find("shape")) {
    refuse_beside_shape(root, {"above_ground"});
    spec.name = name_of(spec.shape.emplace(read_shape(*node)), path_shape_names);
  }
  if (file_name) spec.name = *std::move(file_name);
  if (const auto given = root.find("name")) spec.name = given->string();
  if (spec.shape && !root.find("keyframes")) return spec;
  for (const JsonNode& node : root.at("keyframes").items(1, max_keyframes)) {
    Keyframe key = read_keyframe(node, !spec.shape);
    if (!spec.keyframes.empty() && key.time_s <= spec.keyframes.back().time_s) {
      node.at("time_s").fail("must be later than the keyframe before");
    }
    spec.keyframes.push_back(std::move(key));
  }
  return spec;
}

}  // namespace

PathSpec read_path(const JsonNode& node) {
  if (node.is_object()) return read_keyframes(node, std::nullopt);
  if (lower_extension(node.string()).empty()) {
    const PathShape shape = read_shape(node);
    return {std::string(name_of(shape, path_shape_names)), shape};
  }
  const std::filesystem::path file = node.existing_file();
  return read_keyframes(JsonNode::read(file), file.stem().string());
}

Json path_schema() {
  using namespace schema;
  PathSpec spec;
  Keyframe key;
  Environment environment;
  const auto keyframes = [&](bool moves_camera, const std::vector<std::string>& required) {
    const Json changes{{"environment", object(environment.params())}};
    return list(object(keyframe_params(key, moves_camera), changes, required), 1, max_keyframes);
  };
  const Json name = text("What results call it");
  const Json shape{{"enum", path_shape_names}};
  return any_of(
      {object(camera_params(spec), {{"name", name}, {"keyframes", keyframes(true, {"time_s", "eye", "target"})}},
              {"keyframes"}),
       object({}, {{"name", name}, {"shape", shape}, {"keyframes", keyframes(false, {"time_s"})}}, {"shape"})});
}

Json path_to_json(const PathSpec& spec) {
  PathSpec path = spec;
  Json root{{"name", path.name}};
  if (path.shape) {
    root["shape"] = name_of(*path.shape, path_shape_names);
    if (path.keyframes.empty() && root["shape"] == path.name) return path.name;
  } else {
    root.update(params_to_json(camera_params(path)));
  }
  for (Keyframe& key : path.keyframes) {
    Json entry = params_to_json(keyframe_params(key, !path.shape));
    if (Json changes = Json::parse(key.environment); !changes.empty()) entry["environment"] = std::move(changes);
    root["keyframes"].push_back(std::move(entry));
  }
  return root;
}

std::vector<Moment> lay_path(const PathSpec& spec, const Scene& scene, glm::ivec2 size_px, float duration_s) {
  return lay_path(spec, scene, scene.environment, size_px, duration_s);
}

std::vector<Moment> lay_path(const PathSpec& spec, const Scene& scene, const Environment& environment,
                             glm::ivec2 size_px, float duration_s) {
  const Course course = spec.shape ? fit_shape(*spec.shape, scene, size_px) : through(spec, scene.terrain);
  const Weather weather(spec.keyframes, environment);
  const float last_s = spec.keyframes.empty() ? 0 : spec.keyframes.back().time_s;
  const float steps = std::round((spec.shape && last_s == 0 ? duration_s : last_s) * ticks_per_second);
  std::vector<Moment> moments(static_cast<size_t>(steps) + 1);
  for (size_t tick = 0; tick < moments.size(); ++tick) {
    const float along = static_cast<float>(tick) / std::max(steps, 1.0F);
    moments[tick] = {course(along), weather.at(along * last_s)};
  }
  return moments;
}

}  // namespace forestlod
