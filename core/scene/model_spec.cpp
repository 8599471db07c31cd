#include "core/scene/model_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/schema.hpp"
#include "core/tree/import/formats.hpp"

namespace forestlod {
namespace {

constexpr size_t max_materials = 256;
constexpr std::array material_lists{std::pair("leaf_materials", &MaterialChoices::leaves),
                                    std::pair("wood_materials", &MaterialChoices::wood)};

struct MapSlot {
  std::string_view name;
  BoundImage BoundMaps::* map;
  std::string_view help;
};

constexpr std::array<MapSlot, 4> map_slots{{
    {"colour", &BoundMaps::colour, "An image of the colour. Its alpha cuts out leaves"},
    {"opacity", &BoundMaps::opacity, "An image whose alpha, or else whose grey, cuts holes"},
    {"normal", &BoundMaps::normal, "A normal map, whose green points up the picture"},
    {"translucency", &BoundMaps::translucency, "An image of the share of light that passes through a leaf"},
}};

BoundMaps read_maps(const JsonNode& object) {
  std::array<std::string_view, map_slots.size()> names;
  std::ranges::transform(map_slots, names.begin(), &MapSlot::name);
  object.allow_keys(names);
  BoundMaps maps;
  for (const MapSlot& slot : map_slots) {
    if (const auto path = object.find(slot.name)) maps.*slot.map = read_bound_image(*path);
  }
  return maps;
}

}  // namespace

void refuse_foreign_model(const JsonNode& path) {
  if (const auto advice = export_advice(path.string())) path.fail(fmt::format("{}: {}", path.string(), *advice));
}

std::filesystem::path read_model_path(const JsonNode& path) {
  refuse_foreign_model(path);
  return path.existing_file();
}

MaterialChoices read_material_choices(const JsonNode& entry, bool is_model) {
  const auto find = [&](std::string_view key) {
    std::optional<JsonNode> node = entry.find(key);
    if (node && !is_model) node->fail("applies to a model, not to a species; remove it");
    return node;
  };
  MaterialChoices choices;
  for (const auto& [key, names] : material_lists) {
    const auto list = find(key);
    if (!list) continue;
    for (const JsonNode& name : list->items(0, max_materials)) {
      if (names != &MaterialChoices::leaves && std::ranges::count(choices.leaves, name.string()) > 0)
        name.fail(R"(is among the "leaf_materials" too; remove one of the two)");
      (choices.*names).push_back(name.string());
    }
  }
  if (const auto textures = find("textures")) {
    const std::vector<std::string> materials = textures->keys();
    if (materials.size() > max_materials) textures->fail(fmt::format("the limit is {} materials", max_materials));
    for (const std::string& material : materials) choices.textures[material] = read_maps(textures->at(material));
  }
  return choices;
}

Json material_choices_to_json(const MaterialChoices& choices) {
  Json entry = Json::object();
  for (const auto& [key, names] : material_lists) {
    if (!(choices.*names).empty()) entry[key] = choices.*names;
  }
  for (const auto& [material, maps] : choices.textures) {
    for (const MapSlot& slot : map_slots) {
      if ((maps.*slot.map).image) entry["textures"][material][slot.name] = (maps.*slot.map).file.string();
    }
  }
  return entry;
}

Json material_choices_schema() {
  Json keys = Json::object();
  for (const auto& [key, names] : material_lists)
    keys[key] = schema::list(schema::text("A material's name in the model"), 0, max_materials);
  Json maps = Json::object();
  for (const MapSlot& slot : map_slots) maps[slot.name] = schema::text(slot.help);
  keys["textures"] = {{"type", "object"},
                      {"description", "Images for the model's materials, by their names"},
                      {"maxProperties", max_materials},
                      {"additionalProperties", schema::object({}, maps)}};
  return keys;
}

Digest material_choices_digest(const MaterialChoices& choices) {
  Hasher hasher;
  hasher(json_text(material_choices_to_json(choices)));
  for (const auto& [material, maps] : choices.textures) {
    for (const MapSlot& slot : map_slots) {
      if (const auto& image = (maps.*slot.map).image) hasher(*image);
    }
  }
  return hasher.digest;
}

}  // namespace forestlod
