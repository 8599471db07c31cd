#include "core/scene/scene_spec.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/base/schema.hpp"
#include "core/scene/model_spec.hpp"
#include "core/scene/stems/entries.hpp"
#include "core/scene/stems/stem_map.hpp"
#include "core/tree/import/formats.hpp"
#include "core/tree/species/arbaro.hpp"

namespace forestlod {
namespace {

constexpr size_t max_entries = 256;

/// A name with no extension that is not a file.
bool names_preset(const std::string& text) {
  std::error_code error;
  return lower_extension(text).empty() && text.find('/') == std::string::npos &&
         !std::filesystem::is_regular_file(text, error);
}

/// An Arbaro file describes every leaf, so its grade is film unless another is asked for.
TreeSpec read_species_value(const JsonNode& node) {
  if (node.is_object()) return {read_species(node)};
  if (is_arbaro_file(node.string())) return {.source = read_arbaro(node.existing_file()), .grade = Grade::film};
  if (!names_preset(node.string())) return {read_species(JsonNode::read(node.existing_file()))};
  const std::vector<std::string_view> presets = preset_names();
  return {load_preset(presets[node.choice("species", presets)])};
}

void read_habitat(const JsonNode& node, bool has_ecology, TreeSpec& tree) {
  const auto given = node.find("habitat");
  if (given && !has_ecology) given->fail(R"(needs the scene to have an "ecology"; {} will do)");
  if (given && !tree.planting.has_count()) given->fail(R"(applies to a "count", not to "positions"; remove it)");
  if (!has_ecology || !tree.planting.has_count()) return;
  const auto* species = std::get_if<Species>(&tree.source);
  Habitat habitat = habitat_of(species != nullptr ? species->name : "");
  if (given) {
    // A preference would mean nothing under the tolerance of a species that has none.
    if (given->find("altitude") || given->find("moisture")) habitat.tolerance = std::min(habitat.tolerance, 0.6F);
    read_params(*given, habitat.params());
  }
  tree.planting.habitat = habitat;
}

TreeSpec read_tree(const JsonNode& node, bool has_ecology) {
  std::vector<std::string_view> keys{
      "species", "model",   "count", "grade",     "prototypes", "height_m",       "evergreen",      "positions",
      "scale",   "yaw_deg", "tint",  "prototype", "habitat",    "leaf_materials", "wood_materials", "textures"};
  keys.insert(keys.end(), stem_map_keys.begin(), stem_map_keys.end());
  node.allow_keys(keys);
  const auto species = node.find("species");
  const auto model = node.find("model");
  if (species.has_value() == model.has_value()) node.fail(R"(give either "species" or "model")");
  TreeSpec tree;
  if (species) tree = read_species_value(*species);
  if (model) tree.source = read_model_path(*model);
  for (const char* key : {"grade", "prototypes"}) {
    if (model && node.find(key)) node.at(key).fail("applies to a species, not to a model; remove it");
  }
  read_params(node, tree_params(tree), keys);
  if (const auto height = node.find("height_m"))
    tree.height_m = static_cast<float>(height->number(tree_height_range_m));
  if (const auto evergreen = node.find("evergreen")) tree.evergreen = evergreen->boolean();
  tree.planting = read_planting(node, model ? 1 : tree.prototypes);
  tree.materials = read_material_choices(node, model.has_value());
  read_habitat(node, has_ecology, tree);
  return tree;
}

SceneSpec read_scene(const JsonNode& root, std::string name) {
  SceneSpec scene{.name = std::move(name), .source = root.where()};
  read_params(root, scene_params(scene), {"name", "terrain", "transform", "ecology", "environment", "trees", "bodies"});
  if (const auto node = root.find("name")) scene.name = node->string();
  if (const auto node = root.find("terrain")) scene.terrain = read_terrain(*node);
  if (const auto node = root.find("transform")) scene.transform = read_transform(*node);
  if (const auto node = root.find("ecology")) read_params(*node, scene.ecology.emplace().params());
  if (const auto node = root.find("environment")) scene.environment.read(*node);
  if (const auto list = root.find("bodies")) {
    for (const JsonNode& node : list->items(0, max_bodies)) scene.bodies.push_back(read_body(node));
  }
  const std::vector<JsonNode> entries = root.at("trees").items(1, max_entries);
  for (const JsonNode& node : entries) scene.trees.push_back(read_tree(node, scene.ecology.has_value()));
  std::vector<StemEntry> mapped;
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    if (Planting& planting = scene.trees[entry].planting; planting.stem_map)
      mapped.push_back({entries[entry], &planting});
  }
  scene.notes = deal_stems(mapped, scene.terrain.has_coordinates());
  double total = 0;
  for (TreeSpec& tree : scene.trees) {
    if (!tree.planting.has_count()) tree.count = static_cast<int>(tree.planting.positions.size());
    total += tree.count;
  }
  if (total > tree_count_range.high) {
    root.at("trees").fail(fmt::format("{} trees in all; the limit is {}", total, tree_count_range.high));
  }
  return scene;
}

SceneSpec lone_tree(TreeSpec tree) {
  SceneSpec scene{std::get<Species>(tree.source).name};
  scene.trees.push_back(std::move(tree));
  return scene;
}

/// A scene with a mistyped "trees" should still be reported as a scene.
bool looks_like_scene(const JsonNode& root) {
  return std::ranges::any_of(root.keys(), [&](const std::string& key) {
    const Json& value = root.json()[key];
    const bool lists_trees =
        value.is_array() && !value.empty() && (value[0].contains("species") || value[0].contains("model"));
    return lists_trees || key == "trees" || key == "terrain" || key == "environment";
  });
}

}  // namespace

Params scene_params(SceneSpec& scene) {
  return {{"seed", &scene.seed, seed_range, "Decides the hills, and the trees' shapes and places"},
          {"canopy_texel_m", &scene.canopy_texel_m, {0.05, 100}, "The least edge of a texel of the canopy map"},
          {"leaves_only", &scene.leaves_only, {}, "Leaves the wood out, for every technique and the reference"}};
}

Params tree_params(TreeSpec& tree) {
  Params params;
  if (tree.planting.has_count()) params.push_back({"count", &tree.count, tree_count_range, "Trees to plant"});
  if (std::holds_alternative<Species>(tree.source)) {
    params.push_back({"grade", Choice(&tree.grade, grade_names), {}, "Leaf cards or modelled leaves"});
    params.push_back({"prototypes", &tree.prototypes, {1, 64}, "Different trees to grow, at most"});
  }
  return params;
}

SceneSpec read_input(const JsonNode& input) {
  if (input.is_object()) return read_scene(input, "scene");
  if (names_preset(input.string()) || is_arbaro_file(input.string())) return lone_tree(read_species_value(input));
  const std::filesystem::path file = input.existing_file();
  refuse_foreign_model(input);
  if (is_model_file(file)) return {.name = file.stem().string(), .trees = {{file}}};
  if (is_table_file(file)) {
    return read_scene({Json{{"trees", entries_for_stem_map(file)}}, file.string()}, file.stem().string());
  }
  if (const std::string extension = lower_extension(file); extension != ".json" && extension != ".jsonc") {
    input.fail(
        fmt::format("{} is neither a .json scene or species, an Arbaro .xml species, a .csv stem map, nor a model in "
                    "glTF, GLB, OBJ, FBX or Collada",
                    file.string()));
  }
  const JsonNode root = JsonNode::read(file);
  if (root.find("scenes")) root.fail("this is an experiment; give it to the command `run`");
  return looks_like_scene(root) ? read_scene(root, file.stem().string()) : lone_tree({read_species(root)});
}

Json scene_schema() {
  using namespace schema;
  Json of_species = planting_schema();
  of_species["height_m"] = number(tree_height_range_m, "Scales each prototype to this height");
  of_species["evergreen"] = {{"type", "boolean"}, {"description", "Whether its leaves ignore the seasons"}};
  Json of_model = of_species;
  of_species["species"] = any_of({{{"enum", preset_names()}}, text("A species file"), ref("species")});
  of_model["model"] = text("A model file");
  of_model.update(material_choices_schema());
  TreeSpec grown{Species()};
  TreeSpec imported;
  const Json entry =
      any_of({object(tree_params(grown), of_species, {"species"}), object(tree_params(imported), of_model, {"model"})});
  SceneSpec scene;
  return object(scene_params(scene),
                {{"name", text("What results call it")},
                 {"terrain", terrain_schema()},
                 {"transform", transform_schema()},
                 {"ecology", object(scene.ecology.emplace().params())},
                 {"environment", object(scene.environment.params())},
                 {"bodies", list(body_schema(), 0, max_bodies)},
                 {"trees", list(entry, 1, max_entries)}},
                {"trees"});
}

Json scene_to_json(const SceneSpec& spec) {
  SceneSpec scene = spec;
  Json root{{"name", scene.name}};
  root.update(params_to_json(scene_params(scene)));
  root["terrain"] = terrain_to_json(scene.terrain);
  root["transform"] = transform_to_json(scene.transform);
  if (scene.ecology) root["ecology"] = params_to_json(scene.ecology->params());
  root["environment"] = scene.environment.to_json();
  for (TreeSpec& tree : scene.trees) {
    Json entry = params_to_json(tree_params(tree));
    if (tree.height_m) entry["height_m"] = as_written(*tree.height_m);
    if (tree.evergreen) entry["evergreen"] = *tree.evergreen;
    entry.update(material_choices_to_json(tree.materials));
    entry.update(planting_to_json(tree.planting));
    if (const auto* species = std::get_if<Species>(&tree.source)) {
      entry["species"] = species_to_json(*species);
    } else {
      entry["model"] = std::filesystem::weakly_canonical(std::get<std::filesystem::path>(tree.source)).string();
    }
    root["trees"].push_back(std::move(entry));
  }
  for (const BodySpec& body : scene.bodies) root["bodies"].push_back(body_to_json(body));
  return root;
}

}  // namespace forestlod
