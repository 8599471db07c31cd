#include "core/scene/land_spec.hpp"

#include "core/base/files.hpp"
#include "core/base/schema.hpp"

namespace forestlod {
namespace {

constexpr Range size_range_m{1, 20'000};
constexpr Range altitude_range_m{-500, 9000};
constexpr Range turn_range_deg{-360, 360};
constexpr Range scale_range{0.01, 100};

Params hill_params(Hills& hills) {
  return {{"relief_m", &hills.relief_m, {0, 2000}, "From a valley's floor to its ridges; 0 is level"},
          {"feature_m", &hills.feature_m, {10, 20'000}, "About the width of a valley or a hill"},
          {"valley", &hills.valley, {0, 1}, "From ridges alone to one valley along Z"},
          {"roughness", &hills.roughness, {0, 1}, "The strength of the smaller ridges"}};
}

Params terrain_params(TerrainSpec& terrain) {
  Params params = terrain.heightmap ? Params() : hill_params(terrain.hills);
  params.push_back({"triangles", &terrain.triangles, {1000, 2'000'000}, "About the most that uneven ground has"});
  return params;
}

void read_heightmap_keys(const JsonNode& node, TerrainSpec& terrain) {
  if (const auto file = node.find("heightmap")) {
    terrain.heightmap = file->existing_file();
    for (const Param& param : hill_params(terrain.hills)) {
      if (node.find(param.name)) node.at(param.name).fail("shapes generated hills, not a heightmap; remove it");
    }
  }
  const auto range = node.find("height_range_m");
  if (!terrain.heightmap || lower_extension(*terrain.heightmap) != ".png") {
    for (const char* key : {"height_range_m", "corner_m"}) {
      if (node.find(key)) node.at(key).fail("applies to a PNG heightmap alone; remove it");
    }
    return;
  }
  if (!range || !terrain.size_m) {
    node.fail(R"(a PNG has no scale: give "size_m", its longer side, and "height_range_m", [black, white])");
  }
  terrain.height_range_m = read_pair(*range, altitude_range_m);
  if (const auto corner = node.find("corner_m")) terrain.corner_m = read_pair(*corner, coordinate_range_m);
}

}  // namespace

glm::dvec2 read_pair(const JsonNode& node, Range range) {
  const std::vector<JsonNode> parts = node.items(2, 2);
  return {parts[0].number(range), parts[1].number(range)};
}

Json pair_schema(Range range, std::string_view description) {
  return schema::list(schema::number(range, description), 2, 2);
}

TerrainSpec read_terrain(const JsonNode& node) {
  TerrainSpec terrain;
  read_params(node, terrain_params(terrain), {"size_m", "heightmap", "height_range_m", "corner_m"});
  if (const auto size = node.find("size_m")) terrain.size_m = static_cast<float>(size->number(size_range_m));
  read_heightmap_keys(node, terrain);
  for (const Param& param : hill_params(terrain.hills)) {
    if (node.find(param.name) && !node.find("relief_m"))
      node.at(param.name).fail(R"(shapes hills; give their height as "relief_m")");
  }
  return terrain;
}

Json terrain_to_json(TerrainSpec terrain) {
  Json object = params_to_json(terrain_params(terrain));
  if (terrain.size_m) object["size_m"] = as_written(*terrain.size_m);
  if (terrain.heightmap) object["heightmap"] = std::filesystem::weakly_canonical(*terrain.heightmap).string();
  if (const auto range = terrain.height_range_m)
    object["height_range_m"] = {as_written(range->x), as_written(range->y)};
  if (const auto corner = terrain.corner_m) object["corner_m"] = {corner->x, corner->y};
  return object;
}

Json terrain_schema() {
  using namespace schema;
  TerrainSpec terrain;
  return object(terrain_params(terrain),
                {{"size_m", number(size_range_m, "The edge of the planted square, and a PNG's longer side")},
                 {"heightmap", text("An ESRI ASCII grid or a grey PNG")},
                 {"corner_m", pair_schema(coordinate_range_m, "The easting and northing of a PNG's south-west corner")},
                 {"height_range_m", pair_schema(altitude_range_m, "The altitudes of a PNG's black and white")}});
}

TransformSpec read_transform(const JsonNode& node) {
  node.allow_keys({"origin_m", "move_m", "turn_deg", "scale"});
  TransformSpec transform;
  if (const auto origin = node.find("origin_m")) transform.origin_m = read_pair(*origin, coordinate_range_m);
  if (const auto move = node.find("move_m")) transform.move_m = read_pair(*move, coordinate_range_m);
  if (const auto turn = node.find("turn_deg")) transform.turn_deg = turn->number(turn_range_deg);
  if (const auto scale = node.find("scale")) transform.scale = scale->number(scale_range);
  return transform;
}

Json transform_to_json(const TransformSpec& transform) {
  Json object{{"move_m", {transform.move_m.x, transform.move_m.y}},
              {"turn_deg", transform.turn_deg},
              {"scale", transform.scale}};
  if (const auto origin = transform.origin_m) object["origin_m"] = {origin->x, origin->y};
  return object;
}

Json transform_schema() {
  using namespace schema;
  return object({}, {{"origin_m", pair_schema(coordinate_range_m, "The x and z that are brought to the origin")},
                     {"scale", number(scale_range, "Then multiplies every length")},
                     {"turn_deg", number(turn_range_deg, "Then turns the forest anticlockwise, seen from above")},
                     {"move_m", pair_schema(coordinate_range_m, "Then moves it by this x and z")}});
}

}  // namespace forestlod
