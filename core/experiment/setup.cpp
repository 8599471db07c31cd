#include "core/experiment/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/experiment/series.hpp"

namespace forestlod {
namespace {

/// A key that starts with `trees.`, `trees[I].` or `species.`.
struct TreeKey {
  /// Every entry, if empty.
  std::optional<size_t> entry;
  std::string_view rest;

  static constexpr std::string_view species_prefix = "species.";
  bool is_of_species() const { return rest.starts_with(species_prefix); }
  bool reaches(size_t index) const { return entry.value_or(index) == index; }
};

std::optional<TreeKey> tree_key(std::string_view key) {
  if (key.starts_with(TreeKey::species_prefix)) return TreeKey{{}, key};
  if (key.starts_with("trees.")) return TreeKey{{}, key.substr(6)};
  if (!key.starts_with("trees[")) return std::nullopt;
  size_t entry = 0;
  const auto [end, error] = std::from_chars(key.data() + 6, key.data() + key.size(), entry);
  const std::string_view rest(end, key.data() + key.size());
  return error == std::errc() && rest.starts_with("].") ? std::optional(TreeKey{entry, rest.substr(2)}) : std::nullopt;
}

void set_dotted(Json& object, std::string_view key, const JsonNode& value) {
  if (!object.is_object() && !object.is_null()) value.fail("this key goes into a value that has no keys");
  const size_t dot = key.find('.');
  Json& member = object[key.substr(0, dot)];
  if (dot != std::string_view::npos) return set_dotted(member, key.substr(dot + 1), value);
  const bool names_file = value.is_string() && (key == "model" || key == "heightmap" || key == "positions" ||
                                                (key == "species" && !lower_extension(value.string()).empty()));
  member = names_file ? Json(absolute(value.existing_file()).string()) : value.json();
}

/// Goes through the scene's JSON, so that a swept value is checked exactly as a written one is.
void set_scene_value(SceneSpec& scene, const std::string& key, const JsonNode& value) {
  Json written = scene_to_json(scene);
  if (const auto of_trees = tree_key(key)) {
    for (size_t entry = 0; entry < scene.trees.size(); ++entry) {
      if (of_trees->reaches(entry)) set_dotted(written["trees"][entry], of_trees->rest, value);
    }
  } else {
    set_dotted(written, key, value);
  }
  scene = read_input(JsonNode(std::move(written), value.where()));
}

void set_in_species(SceneSpec& scene, const TreeKey& key, const JsonNode& value) {
  bool any = false;
  for (size_t entry = 0; entry < scene.trees.size(); ++entry) {
    auto* species = std::get_if<Species>(&scene.trees[entry].source);
    if (species == nullptr || !key.reaches(entry)) continue;
    set_species_value(*species, key.rest.substr(TreeKey::species_prefix.size()), value);
    check_growth_limits(*species, value);
    any = true;
  }
  if (!any) value.fail(fmt::format("applies to a species, and {} has a model there", scene.name));
}

/// The entries keep their proportions. One whose share rounds to nothing is left out.
void set_tree_total(SceneSpec& scene, const JsonNode& value) {
  const double wanted = value.integer(tree_count_range);
  double all = 0;
  for (const TreeSpec& tree : scene.trees) {
    if (!tree.planting.positions.empty()) value.fail(fmt::format(R"(the trees of {} have "positions")", scene.name));
    all += tree.count;
  }
  double so_far = 0;
  for (TreeSpec& tree : scene.trees) {
    const double start = std::round(so_far / all * wanted);
    so_far += tree.count;
    tree.count = static_cast<int>(std::round(so_far / all * wanted) - start);
  }
  std::erase_if(scene.trees, [](const TreeSpec& tree) { return tree.count == 0; });
}

void set_value(Setup& setup, const std::string& key, const JsonNode& value) {
  constexpr std::string_view environment = "environment.";
  const auto of_trees = tree_key(key);
  if (of_trees && of_trees->entry >= setup.scene.trees.size()) {
    value.fail(fmt::format("{} has only trees[0] to trees[{}]", setup.scene.name, setup.scene.trees.size() - 1));
  }
  if (key == "name") value.fail("a scene's name cannot be swept");
  if (key == "size") {
    setup.size_px = read_size(value);
  } else if (key == "aa") {
    setup.aa = read_anti_aliasing(value, {});
  } else if (key == "alpha_to_coverage") {
    setup.aa = read_anti_aliasing(JsonNode(name_of(setup.aa.method, aa_names), "aa"), value);
  } else if (key == "trees") {
    set_tree_total(setup.scene, value);
  } else if (key.starts_with(environment)) {
    setup.scene.environment.read({Json{{key.substr(environment.size()), value.json()}}, value.where()});
  } else if (of_trees && of_trees->is_of_species()) {
    set_in_species(setup.scene, *of_trees, value);
  } else {
    set_scene_value(setup.scene, key, value);
  }
}

/// A value is set after those that would undo it: the whole before its parts, and the total last.
int stage_of(const Override& setting) {
  if (setting.key == "trees" || setting.key == "alpha_to_coverage") return 100;
  const auto of_trees = tree_key(setting.key);
  if (!of_trees) return static_cast<int>(std::ranges::count(setting.key, '.'));
  return (of_trees->is_of_species() ? 4 : 2) + (of_trees->entry ? 1 : 0);
}

Setup with_values(Setup setup, std::vector<Override> values) {
  for (const Override& setting : values) setup.swept.push_back({setting.key, setting.value.json().dump()});
  std::ranges::stable_sort(values, {}, stage_of);
  for (const Override& setting : values) set_value(setup, setting.key, setting.value);
  return setup;
}

}  // namespace

std::string SweptValue::label() const {
  const Json parsed = Json::parse(value);
  if (key == "size") return fmt::format("size={}x{}", value_text(parsed.at(0)), value_text(parsed.at(1)));
  return key + "=" + value_text(parsed);
}

std::string Setup::name() const {
  std::string text = scene.name;
  for (const SweptValue& value : swept) text += " " + value.label();
  return text;
}

std::vector<Setup> sweep_setups(const Setup& base, const JsonNode& sweep) {
  std::vector<std::vector<Override>> combinations(1);
  for (const std::string& key : sweep.keys()) {
    const std::vector<JsonNode> values = sweep.at(key).items(1, max_setups);
    if (combinations.size() * values.size() > max_setups)
      sweep.at(key).fail(fmt::format("the sweep passes the limit of {} combinations", max_setups));
    for (const JsonNode& value : values) {
      if (std::ranges::count(values, value.json(), &JsonNode::json) > 1) value.fail("is in the list twice; remove one");
    }
    std::vector<std::vector<Override>> longer;
    for (const std::vector<Override>& start : combinations) {
      for (const JsonNode& value : values) longer.emplace_back(start).push_back({key, value});
    }
    combinations = std::move(longer);
  }
  std::vector<Setup> setups;
  setups.reserve(combinations.size());
  for (std::vector<Override>& values : combinations) setups.push_back(with_values(base, std::move(values)));
  return setups;
}

glm::ivec2 read_size(const JsonNode& node) {
  const std::vector<JsonNode> sides = node.items(2, 2);
  return {sides[0].integer(image_side_range_px), sides[1].integer(image_side_range_px)};
}

AntiAliasing read_anti_aliasing(const std::optional<JsonNode>& method,
                                const std::optional<JsonNode>& alpha_to_coverage) {
  AntiAliasing aa;
  if (method) aa.method = static_cast<Aa>(method->choice("aa", aa_names));
  aa.alpha_to_coverage = alpha_to_coverage ? alpha_to_coverage->boolean() : aa.method == Aa::msaa;
  if (aa.alpha_to_coverage && aa.method != Aa::msaa) {
    alpha_to_coverage->fail(R"(needs several samples a pixel; set aa to "msaa", or leave this out)");
  }
  return aa;
}

}  // namespace forestlod
