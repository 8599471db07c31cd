#include "core/tree/species/species.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/embedded.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

constexpr std::string_view preset_folder = "scenes/species/";
constexpr std::string_view preset_extension = ".json";
constexpr int file_format = 1;
constexpr size_t max_ops = 16;

std::vector<std::string_view> names_of(const Recipe& ops) {
  std::vector<std::string_view> names;
  for (const Op& op : ops) names.emplace_back(op.name);
  return names;
}

size_t read_kind(const JsonNode& kind) { return kind.choice("op kind", op_kinds); }

/// Changes the ops that are there already, and adds the others.
void read_ops(const JsonNode& object, Recipe& ops) {
  for (const std::string& name : object.keys()) {
    const JsonNode node = object.at(name);
    const auto kind = node.find("kind");
    auto op = std::ranges::find(ops, name, &Op::name);
    if (op == ops.end()) {
      if (!kind && !ops.empty()) node.fail(unknown_name("op", name, names_of(ops)) + " (a new op needs a \"kind\")");
      op = ops.insert(op, {name, default_op(read_kind(node.at("kind")))});
    } else if (kind && read_kind(*kind) != op->settings.index()) {
      op->settings = default_op(read_kind(*kind));
    }
    read_params(node, op->params(), {"kind"});
  }
}

Recipe read_recipe(const JsonNode& list, const Recipe& ops) {
  Recipe recipe;
  for (const JsonNode& item : list.items(1, max_ops)) {
    const std::string name = item.string();
    const auto op = std::ranges::find(ops, name, &Op::name);
    if (op == ops.end()) item.fail(unknown_name("op", name, names_of(ops)));
    if (std::ranges::count(recipe, name, &Op::name) > 0) item.fail("this op is listed twice; keep one");
    recipe.push_back(*op);
  }
  return recipe;
}

void check_order(const Recipe& recipe, const JsonNode& root) {
  const auto is_trunk = [](const Op& op) { return std::holds_alternative<TrunkOp>(op.settings); };
  if (!is_trunk(recipe.front()) || std::ranges::count_if(recipe, is_trunk) > 1) {
    root.fail("the recipe must start with an op of the kind \"trunk\", and hold no other");
  }
}

/// Applies the file's "ops" and "recipe" to the recipe of its preset, which is empty when it has none.
Recipe override_recipe(const JsonNode& root, Recipe ops) {
  const size_t inherited = ops.size();
  const auto own_ops = inherited == 0 ? root.at("ops") : root.find("ops");
  if (own_ops) read_ops(*own_ops, ops);
  const auto list = inherited == 0 ? root.at("recipe") : root.find("recipe");
  Recipe recipe = list ? read_recipe(*list, ops) : Recipe(ops.begin(), ops.begin() + std::ptrdiff_t(inherited));
  for (const Op& op : std::span(ops).subspan(inherited)) {
    if (std::ranges::count(recipe, op.name, &Op::name) > 0) continue;
    own_ops->at(op.name).fail("this op would never run; list it in \"recipe\"");
  }
  check_order(recipe, root);
  return recipe;
}

Params timber_params(Timber& wood) {
  return {{"stiffness_gpa", &wood.stiffness_gpa, {0.1, 40}, "Young's modulus along the grain"},
          {"density_kg_m3", &wood.density_kg_m3, {100, 1500}, "Of the living wood, with its water"}};
}

/// The settings under `path`, the part of a dotted name before its last dot.
Params params_under(Species& species, std::string_view path, const JsonNode& place) {
  std::vector<std::string> known;
  for (ParamSection& section : species_sections(species)) {
    if (section.key == path) return std::move(section.params);
    known.emplace_back(section.key);
  }
  for (Op& op : species.recipe) {
    if (known.emplace_back("ops." + op.name) == path) return op.params();
  }
  place.fail(unknown_name("section", path, std::vector<std::string_view>(known.begin(), known.end())));
}

}  // namespace

std::vector<ParamSection> species_sections(Species& species) {
  return {{"controls", control_params(species.controls)},
          {"crown", species.crown.params()},
          {"leaf", species.leaf.params()},
          {"bark", species.bark.params()},
          {"wood", timber_params(species.wood)},
          {"mesh", species.mesh.params()},
          {"lods", species.lods.params()}};
}

void check_growth_limits(const Species& species, const JsonNode& place) {
  const GrowthPlan plan = apply_controls(species.controls, {species.crown, species.recipe});
  const GrowthBound bound = growth_bound(plan.crown, plan.recipe);
  const auto check = [&](double GrowthBound::* part, std::string_view what, std::string_view settings) {
    if (bound.*part <= growth_limit.*part) return;
    place.fail(fmt::format("the recipe could grow {:.3g} {}, over the limit of {:.0f}; lower an op's {}", bound.*part,
                           what, growth_limit.*part, settings));
  };
  check(&GrowthBound::stems, "stems", R"("count" or "splits_per_segment")");
  check(&GrowthBound::segments, "segments", R"("count" or "segments")");
  check(&GrowthBound::leaves, "leaves", R"("count")");
  check(&GrowthBound::longest_stem_m, "metres in one stem", R"("length" or "length_var")");
}

std::vector<std::string_view> preset_names() {
  std::vector<std::string_view> names = embedded_paths(preset_folder);
  for (std::string_view& name : names) {
    name.remove_prefix(preset_folder.size());
    name.remove_suffix(preset_extension.size());
  }
  return names;
}

Species load_preset(std::string_view name) {
  const auto names = preset_names();
  if (std::ranges::count(names, lower_case(name)) == 0) throw InputError(unknown_name("species", name, names));
  const std::string path = fmt::format("{}{}{}", preset_folder, lower_case(name), preset_extension);
  return read_species(JsonNode::parse(embedded_text(path), path));
}

Species read_species(const JsonNode& root) {
  if (const auto format = root.find("format"); format && format->integer({1, 1e6}) > file_format) {
    format->fail(fmt::format("this release reads species files up to format {}; use a later release", file_format));
  }
  root.allow_keys({"format", "name", "preset", "controls", "crown", "leaf", "bark", "wood", "mesh", "lods", "textures",
                   "recipe", "ops"});
  Species species;
  if (const auto preset = root.find("preset")) {
    const auto names = preset_names();
    species = load_preset(names[preset->choice("preset", names)]);
  }
  if (const auto name = root.find("name")) species.name = name->string();
  for (const ParamSection& section : species_sections(species)) {
    if (const auto object = root.find(section.key)) read_params(*object, section.params);
  }
  if (const auto textures = root.find("textures")) read_textures(*textures, species.textures);
  species.recipe = override_recipe(root, species.recipe);
  check_growth_limits(species, root);
  return species;
}

void set_species_value(Species& species, std::string_view key, const JsonNode& value) {
  const size_t dot = key.rfind('.');
  const bool bare = dot == std::string_view::npos;
  const Params params = params_under(species, bare ? "controls" : key.substr(0, dot), value);
  find_param(params, bare ? key : key.substr(dot + 1), value).read(value);
}

Json species_to_json(const Species& species) {
  Species bound = species;  // Params point at members that they can write.
  Json root{{"format", file_format}, {"name", species.name}};
  for (const ParamSection& section : species_sections(bound)) root[section.key] = params_to_json(section.params);
  if (species.controls.height == 0) root["controls"].erase("height");
  root["textures"] = textures_to_json(species.textures);
  root["recipe"] = names_of(species.recipe);
  for (Op& op : bound.recipe) {
    Json settings{{"kind", op_kinds[op.settings.index()]}};
    settings.update(params_to_json(op.params()));
    root["ops"][op.name] = std::move(settings);
  }
  return root;
}

}  // namespace forestlod
