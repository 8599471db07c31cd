#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/json.hpp"
#include "core/scene/camera.hpp"
#include "core/scene/environment.hpp"

namespace forestlod {

struct Scene;

inline constexpr int ticks_per_second = 30;
inline constexpr Range duration_range_s{0.1, 600};

enum class PathShape { dolly, orbit, walk, flyover, closeup };
inline constexpr std::array<std::string_view, 5> path_shape_names{"dolly", "orbit", "walk", "flyover", "closeup"};

struct Keyframe {
  float time_s = 0;
  /// Unused where the path has a shape.
  Camera camera;
  /// A JSON object of the settings that change here.
  std::string environment = "{}";
};

struct PathSpec {
  std::string name = "dolly";
  /// Moves the camera. Without one, the keyframes do.
  std::optional<PathShape> shape = PathShape::dolly;
  std::vector<Keyframe> keyframes;
  /// The keyframes' heights are over the terrain.
  bool above_ground = false;
};

/// `node` is a shape's name, a keyframe file's path, or what such a file holds.
PathSpec read_path(const JsonNode& node);
Json path_to_json(const PathSpec& spec);
Json path_schema();

/// One tick of a path.
struct Moment {
  Camera camera;
  Environment environment;
};

/// A moment for each tick, both ends included. A path lasts until its last keyframe.
/// A shape fits itself to the scene, and lasts `duration_s` if it has no keyframe after time 0.
std::vector<Moment> lay_path(const PathSpec& spec, const Scene& scene, glm::ivec2 size_px, float duration_s);
/// The same, starting from `environment` and not the scene's.
std::vector<Moment> lay_path(const PathSpec& spec, const Scene& scene, const Environment& environment,
                             glm::ivec2 size_px, float duration_s);

}  // namespace forestlod
