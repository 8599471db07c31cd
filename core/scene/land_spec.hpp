#pragma once

#include <filesystem>
#include <optional>

#include "core/base/params.hpp"
#include "core/scene/landform.hpp"
#include "core/scene/transform.hpp"

namespace forestlod {

/// Wide enough for any map projection.
inline constexpr Range coordinate_range_m{-1e9, 1e9};
/// Farther from the world's origin, floats are coarser than a centimetre.
inline constexpr double world_reach_m = 100'000;

/// A scene's `terrain`.
struct TerrainSpec {
  std::optional<float> size_m;
  Hills hills;
  std::optional<std::filesystem::path> heightmap;
  /// Of black and of white. Given for a PNG alone.
  std::optional<glm::vec2> height_range_m;
  int triangles = 40'000;
  /// The easting and northing of a PNG's south-west corner.
  std::optional<glm::dvec2> corner_m;

  /// Whether it lies at coordinates of its own, which positions must share.
  bool has_coordinates() const { return heightmap && (corner_m || !height_range_m); }
};

/// A scene's `transform`.
struct TransformSpec {
  /// The point of the file's coordinates that is the plan's origin. By default a heightmap's middle, or else the
  /// stem maps', or else 0.
  std::optional<glm::dvec2> origin_m;
  glm::dvec2 move_m{0};
  double turn_deg = 0;
  double scale = 1;
};

TerrainSpec read_terrain(const JsonNode& node);
Json terrain_to_json(TerrainSpec terrain);
Json terrain_schema();

TransformSpec read_transform(const JsonNode& node);
Json transform_to_json(const TransformSpec& transform);
Json transform_schema();

/// A list of two numbers.
glm::dvec2 read_pair(const JsonNode& node, Range range);
Json pair_schema(Range range, std::string_view description);

}  // namespace forestlod
