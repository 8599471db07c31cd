#include "core/scene/planting_spec.hpp"

#include "core/base/schema.hpp"
#include "core/scene/land_spec.hpp"

namespace forestlod {
namespace {

constexpr Range scale_range{0.01, 100};
constexpr Range yaw_range_deg{-360, 360};
constexpr Range tint_range{0, 4};
constexpr auto max_positions = static_cast<size_t>(tree_count_range.high);

struct PresetHabitat {
  std::string_view species;
  Habitat habitat;
};

constexpr std::array<PresetHabitat, 11> preset_habitats{{{"willow", {0, 1, 0.18F, 0.6F}},
                                                         {"ash", {0.15F, 0.75F, 0.28F, 0}},
                                                         {"maple", {0.25F, 0.55F, 0.3F, 0}},
                                                         {"oak", {0.25F, 0.3F, 0.3F, 0.1F}},
                                                         {"aspen", {0.4F, 0.6F, 0.4F, 0.4F}},
                                                         {"birch", {0.45F, 0.45F, 0.45F, 0.6F}},
                                                         {"fir", {0.65F, 0.65F, 0.28F, -0.3F}},
                                                         {"pine", {0.7F, 0.1F, 0.3F, 0}},
                                                         {"spruce", {0.9F, 0.5F, 0.28F, -0.2F}},
                                                         {"palm", {0, 0.8F, 0.3F, 0.3F}},
                                                         {"bush", {0.4F, 0.5F, 0.6F, 0.8F}}}};

std::optional<float> number_at(const JsonNode& node, std::string_view key, Range range) {
  const auto value = node.find(key);
  return value ? std::optional(static_cast<float>(value->number(range))) : std::nullopt;
}

/// All but the height, which for a whole entry is its prototypes'.
Overrides read_overrides(const JsonNode& node, int prototypes) {
  Overrides overrides{.scale = number_at(node, "scale", scale_range),
                      .yaw_deg = number_at(node, "yaw_deg", yaw_range_deg)};
  if (const auto tint = node.find("tint")) {
    glm::vec3 colour(1);
    Param{"tint", &colour, tint_range}.read(*tint);
    overrides.tint = {colour.r, colour.g, colour.b};
  }
  if (const auto prototype = node.find("prototype")) overrides.prototype = prototype->integer({0, prototypes - 1.0});
  return overrides;
}

Position read_position(const JsonNode& node, int prototypes) {
  if (!node.is_object()) {
    if (!node.is_array() || node.json().size() != 2) {
      node.fail(R"(expected [x, z], or an object with "x" and "z"; the ground gives the height)");
    }
    const glm::dvec2 point = read_pair(node, coordinate_range_m);
    return {point.x, point.y};
  }
  node.allow_keys({"x", "z", "height_m", "scale", "yaw_deg", "tint", "prototype"});
  Position position{node.at("x").number(coordinate_range_m), node.at("z").number(coordinate_range_m),
                    read_overrides(node, prototypes)};
  position.own.height_m = number_at(node, "height_m", tree_height_range_m);
  if (position.own.height_m && position.own.scale) node.fail(R"(give "height_m" or "scale", not both)");
  return position;
}

void write_overrides(const Overrides& overrides, Json& object) {
  if (overrides.height_m) object["height_m"] = as_written(*overrides.height_m);
  if (overrides.scale) object["scale"] = as_written(*overrides.scale);
  if (overrides.yaw_deg) object["yaw_deg"] = as_written(*overrides.yaw_deg);
  if (overrides.tint) {
    for (const float part : *overrides.tint) object["tint"].push_back(as_written(part));
  }
  if (overrides.prototype) object["prototype"] = *overrides.prototype;
}

Json position_to_json(const Position& position) {
  if (position.own == Overrides()) return {position.x, position.z};
  Json object{{"x", position.x}, {"z", position.z}};
  write_overrides(position.own, object);
  return object;
}

}  // namespace

Params Habitat::params() {
  return {{"altitude", &altitude, {0, 1}, "Its best altitude, from the site's lowest to its highest"},
          {"moisture", &moisture, {0, 1}, "Its best moisture, from the site's driest to its wettest"},
          {"tolerance", &tolerance, {0.02, 10}, "How far from those it still does well"},
          {"edge", &edge, {-1, 1}, "From shunning the wood's edges to seeking them"}};
}

Habitat habitat_of(std::string_view species) {
  const auto* found = std::ranges::find(preset_habitats, species, &PresetHabitat::species);
  return found != preset_habitats.end() ? found->habitat : Habitat{.tolerance = 10};
}

Params Ecology::params() {
  return {{"clearings", &clearings, {0, 0.9}, "The share of the planted area that stays open"},
          {"clearing_m", &clearing_m, {5, 10'000}, "About the width of a clearing"},
          {"meadows", &meadows, {0, 1}, "How strongly clearings favour low, wet ground"},
          {"edge_m", &edge_m, {0.1, 500}, "The depth of a wood's edge, where trees are smaller"},
          {"clustering", &clustering, {0, 1}, "How strongly each species keeps to groups"},
          {"cluster_m", &cluster_m, {2, 10'000}, "About the width of a group"},
          {"max_slope_deg", &max_slope_deg, {1, 89}, "No tree stands on steeper ground"}};
}

Planting read_planting(const JsonNode& entry, int prototypes) {
  Planting planting{.all = read_overrides(entry, prototypes)};
  const auto positions = entry.find("positions");
  if (positions && entry.find("count")) entry.fail(R"(give "count" or "positions", not both)");
  if (positions && positions->is_string()) {
    planting.stem_map = {positions->existing_file()};
    if (const auto codes = entry.find("codes")) planting.stem_map->codes = read_codes(*codes);
    return planting;
  }
  for (const std::string_view key : stem_map_keys) {
    if (entry.find(key)) entry.at(key).fail(R"(applies to a stem map; name its file as "positions")");
  }
  if (!positions) return planting;
  for (const JsonNode& node : positions->items(1, max_positions)) {
    planting.positions.push_back(read_position(node, prototypes));
  }
  return planting;
}

Json planting_to_json(const Planting& planting) {
  Json entry = Json::object();
  write_overrides(planting.all, entry);
  if (std::optional<Habitat> habitat = planting.habitat) entry["habitat"] = params_to_json(habitat->params());
  if (const std::optional<StemSource>& source = planting.stem_map) {
    entry["positions"] = weakly_canonical(source->file).string();
    if (!source->codes.empty()) entry["codes"] = source->codes;
    entry.update(stem_options_to_json(source->options));
    return entry;
  }
  for (const Position& position : planting.positions) entry["positions"].push_back(position_to_json(position));
  return entry;
}

Json planting_schema() {
  using namespace schema;
  Json entry{{"scale", number(scale_range, "Size over the prototype's")},
             {"yaw_deg", number(yaw_range_deg, "Anticlockwise, seen from above")},
             {"tint", list(number(tint_range, "Multiplies red, green and blue"), 3, 3)},
             {"prototype", integer({0, 63}, "Which prototype, from 0")}};
  Json tree = entry;
  tree["x"] = tree["z"] = number(coordinate_range_m, "In metres");
  tree["height_m"] = number(tree_height_range_m, "This tree's height");
  const Json position = any_of({pair_schema(coordinate_range_m, "x and z"), object({}, tree, {"x", "z"})});
  entry["positions"] = any_of({list(position, 1, max_positions), text("A stem map: a table with a row a tree")});
  entry.update(stem_map_schema());
  Habitat habitat;
  entry["habitat"] = object(habitat.params());
  return entry;
}

}  // namespace forestlod
