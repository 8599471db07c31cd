#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "core/base/math.hpp"
#include "core/base/params.hpp"

namespace forestlod {

inline constexpr size_t max_bodies = 32;
inline constexpr double max_body_speed_m_s = 100;

enum class BodyShape { figure, ball, model };
/// Of those that are built in.
inline constexpr std::array<std::string_view, 2> body_shape_names{"figure", "ball"};

struct Waypoint {
  float time_s = 0;
  /// Of the body's foot: x and z in the world, and y above the ground.
  glm::vec3 place{0};
};

/// One entry of a scene's `bodies`.
struct BodySpec {
  BodyShape shape = BodyShape::figure;
  std::filesystem::path model;
  /// A model has its own by default.
  std::optional<float> height_m;
  int triangles = 20'000;
  glm::vec3 colour{0.06F, 0.16F, 0.5F};
  /// Empty for the ball that the viewer's mouse moves.
  std::vector<Waypoint> path;
};

BodySpec read_body(const JsonNode& node);
Json body_to_json(BodySpec body);
Json body_schema();

}  // namespace forestlod
