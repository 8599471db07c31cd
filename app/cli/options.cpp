#include "app/cli/options.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/cache_space.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/system.hpp"
#include "core/scene/load_model.hpp"

namespace forestlod::cli {
namespace {

JsonNode value_of(std::string_view text, std::string option) {
  return JsonNode::from_argument(text, std::move(option));
}

glm::ivec2 typed_size(const std::string& text) {
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos)
    throw InputError(fmt::format("--size: expected WxH, such as 640x360, found {}", text));
  const auto side = [](const std::string& digits) { return value_of(digits, "--size").integer(image_side_range_px); };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

bool all_have_authored_levels(const SceneSpec& scene) {
  const auto is_model = [](const TreeSpec& tree) { return !std::holds_alternative<Species>(tree.source); };
  const auto has_levels = [](const TreeSpec& tree) {
    return !load_model(tree, open_cache()).stand.authored_levels.empty();
  };
  return std::ranges::all_of(scene.trees, is_model) && std::ranges::all_of(scene.trees, has_levels);
}

std::vector<Series> series_from(const Options& options, const Registry& registry, Rasters rasters,
                                const SceneSpec& scene) {
  struct Chosen {
    const TechniqueInfo* technique;
    std::vector<Override> settings;
  };
  std::vector<Chosen> chosen;
  const auto find_chosen = [&](const TechniqueInfo& info) {
    return std::ranges::find(chosen, &info, &Chosen::technique);
  };
  for (const std::string& name : options.techniques) {
    const JsonNode typed(name, "--technique");
    const TechniqueInfo& technique = find_technique(registry, typed);
    if (find_chosen(technique) == chosen.end()) chosen.push_back({&technique});
  }
  if (chosen.empty()) {
    for (const TechniqueInfo& technique : registry) {
      if (!technique.needs_authored_levels || all_have_authored_levels(scene)) chosen.push_back({&technique});
    }
  }

  for (const std::string& setting : options.settings) {
    const std::string place = "--set " + setting;
    const size_t dot = setting.find('.');
    const size_t equals = setting.find('=');
    if (equals == std::string::npos || dot > equals) {
      throw InputError(place + ": expected TECHNIQUE.KEY=VALUE, such as broadleaf.threshold_px=16");
    }
    const auto owner = find_chosen(find_technique(registry, JsonNode(setting.substr(0, dot), place)));
    if (owner == chosen.end()) throw InputError(place + ": that technique is not run; add it with --technique");
    owner->settings.push_back({setting.substr(dot + 1, equals - dot - 1), value_of(setting.substr(equals + 1), place)});
  }

  std::vector<Series> series;
  for (const auto& [technique, settings] : chosen) {
    const auto swept = rasters == Rasters::both ? every_raster(*technique, settings) : std::vector<Override>();
    std::ranges::move(series_by_raster(*technique, settings, swept, options.sweep), std::back_inserter(series));
  }
  return series;
}

/// As an object of a scene file.
JsonNode environment_changes(const std::vector<std::string>& settings) {
  Json changes = Json::object();
  for (const std::string& setting : settings) {
    const std::string place = "--environment " + setting;
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError(place + ": expected KEY=VALUE, such as shadows=true");
    changes[setting.substr(0, equals)] = value_of(setting.substr(equals + 1), place).json();
  }
  return {std::move(changes), "--environment"};
}

}  // namespace

void check_output_file(const Options& options, std::string_view extension) {
  if (lower_extension(options.out) != extension)
    throw InputError(fmt::format("-o: {} must end in {}", options.out, extension));
  if (std::filesystem::is_directory(options.out))
    throw InputError(fmt::format("-o: {} is a folder; name a file", options.out));
  require_writable(std::filesystem::path(options.out).parent_path(), "-o");
}

Cache open_cache() {
  require_writable(cache_folder(), "the cache, which FORESTLOD_CACHE moves");
  limit_cache(cache_folder());
  return Cache(cache_folder());
}

SceneSpec scene_from(const Options& options) {
  SceneSpec scene = read_input(JsonNode(options.input, "INPUT"));
  if (options.seed) scene.seed = value_of(*options.seed, "--seed").integer(seed_range);
  if ((options.trees || options.height) && scene.trees.size() > 1) {
    throw InputError(fmt::format(
        R"({}: --trees and --height need one kind of tree; set "count" and "height_m" in the file)", options.input));
  }
  TreeSpec& first = scene.trees.front();
  if (options.trees && !first.planting.positions.empty()) {
    throw InputError(fmt::format(R"({}: its trees have "positions"; leave out --trees)", options.input));
  }
  if (options.trees) first.count = value_of(*options.trees, "--trees").integer(tree_count_range);
  if (options.height)
    first.height_m = static_cast<float>(value_of(*options.height, "--height").number(tree_height_range_m));
  if (options.grade) {
    const JsonNode grade(*options.grade, "--grade");
    const auto grown = [](const TreeSpec& tree) { return std::holds_alternative<Species>(tree.source); };
    if (std::ranges::none_of(scene.trees, grown)) grade.fail("applies to a species, not to a model; leave it out");
    for (TreeSpec& tree : scene.trees) tree.grade = static_cast<Grade>(grade.choice("grade", grade_names));
  }
  return scene;
}

Experiment experiment_from(const Options& options, const Registry& registry, Rasters rasters, Experiment experiment) {
  experiment.scenes = {scene_from(options)};
  experiment.series = series_from(options, registry, rasters, experiment.scenes.front());
  experiment.name = experiment.scenes.front().name;
  experiment.scenes.front().environment.read(environment_changes(options.environment));
  const auto given = [](const Options::Text& text, const char* option) {
    return text ? std::optional(value_of(*text, option)) : std::nullopt;
  };
  experiment.aa =
      read_anti_aliasing(given(options.aa, "--aa"), given(options.alpha_to_coverage, "--alpha-to-coverage"));
  if (options.path) experiment.paths = {read_path(JsonNode(*options.path, "--path"))};
  if (options.size) experiment.size_px = typed_size(*options.size);
  if (options.frames) experiment.frames = read_frames(value_of(*options.frames, "--frames"));
  if (options.repeats) experiment.repeats = value_of(*options.repeats, "--repeats").integer(repeat_range);
  return experiment;
}

std::vector<const TechniqueInfo*> techniques_or_reference(const Options& options, const Registry& registry) {
  Registry drawable = registry;
  drawable.push_back({.name = "reference"});
  std::vector<const TechniqueInfo*> chosen;
  for (const std::string& name : options.techniques) {
    const auto index = static_cast<size_t>(&find_technique(drawable, JsonNode(name, "--technique")) - drawable.data());
    chosen.push_back(index < registry.size() ? &registry[index] : nullptr);
  }
  return chosen;
}

Options without_reference(Options options, const Registry& registry) {
  const std::vector<const TechniqueInfo*> chosen = techniques_or_reference(options, registry);
  options.techniques.clear();
  for (const TechniqueInfo* technique : chosen) {
    if (technique != nullptr) options.techniques.emplace_back(technique->name);
  }
  return options;
}

Show show_from(const Options& options) {
  return static_cast<Show>(JsonNode(options.show, "--show").choice("view", show_names));
}

double along_from(const Options& options) { return value_of(options.at.value_or("0"), "--at").number({0, 1}); }

}  // namespace forestlod::cli
