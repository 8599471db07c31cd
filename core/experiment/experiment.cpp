#include "core/experiment/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/schema.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

constexpr size_t max_listed = 100;
constexpr size_t max_variants = 256;
constexpr const char* raster_key = "raster";

/// "a=1 b=x" for the `keys` of `settings`.
std::string describe(const Json& settings, const std::vector<std::string>& keys) {
  std::string text;
  for (const std::string& key : keys) {
    const Json& value = settings[key];
    const std::string shown = value.is_string()   ? value.get<std::string>()
                              : value.is_number() ? fmt::format("{}", value.get<double>())
                                                  : value.dump();
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, shown);
  }
  return text;
}

/// `settings` with one more value, checked.
Json with_value(const TechniqueInfo& info, const Json& settings, const std::string& key, const JsonNode& value) {
  const std::unique_ptr<Technique> technique = info.make();
  const Params params = technique->params();
  read_params(JsonNode(settings, "settings"), params);
  find_param(params, key, value).read(value);
  return params_to_json(params);
}

std::vector<Json> combinations(const TechniqueInfo& info, const Json& base, const std::vector<Override>& swept) {
  std::vector<Json> all{base};
  for (const Override& sweep : swept) {
    std::vector<Json> more;
    for (const Json& settings : all) {
      for (const JsonNode& value : sweep.value.items(1, max_variants))
        more.push_back(with_value(info, settings, sweep.key, value));
    }
    if (more.size() > max_variants)
      sweep.value.fail(fmt::format("the sweep passes the limit of {} runs", max_variants));
    all = std::move(more);
  }
  return all;
}

std::vector<Override> read_overrides(const std::optional<JsonNode>& object) {
  std::vector<Override> overrides;
  if (!object) return overrides;
  for (const std::string& key : object->keys()) overrides.push_back({key, object->at(key)});
  return overrides;
}

std::vector<Series> read_series(const JsonNode& node, const Registry& registry) {
  if (node.is_string()) return {make_series(find_technique(registry, node), {}, {}, false)};
  node.allow_keys({"name", "set", "sweep"});
  const JsonNode name = node.at("name");
  const TechniqueInfo& technique = find_technique(registry, name);
  const std::vector<Override> fixed = read_overrides(node.find("set"));
  const auto sweep = node.find("sweep");
  const bool quality = sweep && sweep->is_string();
  if (quality) sweep->choice("sweep", std::array<std::string_view, 1>{"quality"});
  for (const Override& setting : fixed) {
    if (quality ? setting.key == technique.quality_setting : sweep && sweep->find(setting.key)) {
      setting.value.fail("this setting is swept too; set it or sweep it");
    }
  }
  return series_by_raster(technique, fixed, quality ? std::vector<Override>() : read_overrides(sweep), quality);
}

/// Where a technique runs on two raster paths, each of its series names its own, even if that is the default.
void name_rasters(std::vector<Series>& all) {
  const auto raster_of = [](const Series& series) {
    const Json settings = Json::parse(series.variants.front().settings);
    return settings.contains(raster_key) ? " " + describe(settings, {raster_key}) : "";
  };
  for (Series& series : all) {
    const std::string own = raster_of(series);
    const bool has_twin = std::ranges::any_of(all, [&](const Series& other) {
      return other.variants.front().technique == series.variants.front().technique && raster_of(other) != own;
    });
    if (has_twin && series.name.find(own) == std::string::npos) series.name += own;
  }
}

/// Results tell scenes, paths and series by name, so a repeated one is numbered.
template <class Named>
void number_repeats(std::vector<Named>& items) {
  for (auto item = items.begin(); item != items.end(); ++item) {
    const std::string name = item->name;
    for (int copy = 2; std::ranges::find(items.begin(), item, item->name, &Named::name) != item; ++copy) {
      item->name = fmt::format("{} ({})", name, copy);
    }
  }
}

Params schedule_params(Experiment& experiment) {
  return {{"duration_s", &experiment.duration_s, duration_range_s, "How long a built-in path lasts"},
          {"repeats", &experiment.repeats, repeat_range, "How often the timing is repeated"}};
}

Params anti_aliasing_params(AntiAliasing& aa) {
  return {
      {"aa", Choice(&aa.method, aa_names), {}, "How every technique is anti-aliased"},
      {"alpha_to_coverage", &aa.alpha_to_coverage, {}, "Whether alpha picks the samples. On by default under msaa"}};
}

}  // namespace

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

std::unique_ptr<Technique> Variant::make(const Registry& registry) const {
  std::unique_ptr<Technique> made = find_technique(registry, JsonNode(technique, "technique")).make();
  read_params(JsonNode::parse(settings, technique), made->params());
  return made;
}

Series make_series(const TechniqueInfo& technique, const std::vector<Override>& fixed, std::vector<Override> swept,
                   bool sweep_quality) {
  Json base = params_to_json(technique.make()->params());
  std::vector<std::string> fixed_keys;
  for (const Override& setting : fixed) {
    base = with_value(technique, base, setting.key, setting.value);
    if (std::ranges::count(fixed_keys, setting.key) == 0) fixed_keys.push_back(setting.key);
  }
  if (sweep_quality && !technique.quality_setting.empty() &&
      std::ranges::count(fixed_keys, technique.quality_setting) == 0) {
    swept.push_back({std::string(technique.quality_setting), JsonNode(technique.quality_sweep, "the default sweep")});
  }

  Json entry{{"name", technique.name}, {"set", base}};
  std::vector<std::string> swept_keys;
  for (const Override& sweep : swept) {
    swept_keys.push_back(sweep.key);
    entry["set"].erase(sweep.key);
    entry["sweep"][sweep.key] = sweep.value.json();
  }
  Series series{std::string(technique.name), entry.dump()};
  if (!fixed_keys.empty()) series.name += " " + describe(base, fixed_keys);
  for (const Json& settings : combinations(technique, base, swept)) {
    series.variants.push_back(
        {std::string(technique.name), settings.dump(), describe(settings, swept_keys), settings == base});
  }
  return series;
}

std::vector<Series> series_by_raster(const TechniqueInfo& technique, const std::vector<Override>& fixed,
                                     std::vector<Override> swept, bool sweep_quality) {
  const auto raster = std::ranges::find(swept, raster_key, &Override::key);
  if (raster == swept.end()) return {make_series(technique, fixed, swept, sweep_quality)};
  const std::vector<JsonNode> paths = raster->value.items(1, raster_names.size());
  swept.erase(raster);
  std::vector<Series> series;
  for (const JsonNode& path : paths) {
    std::vector<Override> on_path = fixed;
    on_path.push_back({raster_key, path});
    series.push_back(make_series(technique, on_path, swept, sweep_quality));
  }
  return series;
}

std::vector<Override> both_rasters(const TechniqueInfo& technique, const std::vector<Override>& fixed) {
  const bool has_choice = params_to_json(technique.make()->params()).contains(raster_key);
  if (!has_choice || std::ranges::count(fixed, raster_key, &Override::key) > 0) return {};
  return {{raster_key, JsonNode(Json::array({"mesh", "vertex"}), "both raster paths")}};
}

std::optional<int> read_frames(const JsonNode& node) {
  if (!node.is_string()) return node.integer(frame_count_range);
  if (lower_case(node.string()) != "all")
    node.fail(fmt::format(R"(expected a count or "all", found "{}")", node.string()));
  return std::nullopt;
}

Experiment read_experiment(const std::filesystem::path& file, const Registry& registry) {
  const JsonNode root = JsonNode::read(file);
  if (root.find("trees")) root.fail("this is a scene; give it to the command `compare`, or list it in an experiment");
  Experiment experiment{file.stem().string()};
  read_params(root, schedule_params(experiment),
              {"name", "scenes", "paths", "size", "frames", "techniques", "aa", "alpha_to_coverage"});
  experiment.aa = read_anti_aliasing(root.find("aa"), root.find("alpha_to_coverage"));
  if (const auto name = root.find("name")) experiment.name = name->string();
  for (const JsonNode& node : root.at("scenes").items(1, max_listed)) experiment.scenes.push_back(read_input(node));
  if (const auto paths = root.find("paths")) {
    experiment.paths.clear();
    for (const JsonNode& node : paths->items(1, max_listed)) experiment.paths.push_back(read_path(node));
  }
  if (const auto size = root.find("size")) {
    const std::vector<JsonNode> sides = size->items(2, 2);
    experiment.size_px = {sides[0].integer(image_side_range_px), sides[1].integer(image_side_range_px)};
  }
  if (const auto frames = root.find("frames")) experiment.frames = read_frames(*frames);
  if (const auto techniques = root.find("techniques")) {
    for (const JsonNode& node : techniques->items(1, max_listed))
      std::ranges::move(read_series(node, registry), std::back_inserter(experiment.series));
  } else {
    for (const TechniqueInfo& technique : registry) experiment.series.push_back(make_series(technique, {}, {}, false));
  }
  number_repeats(experiment.scenes);
  number_repeats(experiment.paths);
  name_rasters(experiment.series);
  number_repeats(experiment.series);
  return experiment;
}

Json experiment_schema(const Registry& registry) {
  using namespace schema;
  Json entries = Json::array();
  for (const TechniqueInfo& info : registry) {
    const std::unique_ptr<Technique> technique = info.make();
    Json lists = Json::object();
    for (const Param& param : technique->params()) lists[param.name] = list(of(param), 1, max_variants);
    const Json name{{"const", info.name}, {"description", info.summary}};
    const Json sweep = any_of({{{"const", "quality"}}, object({}, lists)});
    entries.push_back(name);
    entries.push_back(object({}, {{"name", name}, {"set", object(technique->params())}, {"sweep", sweep}}, {"name"}));
  }
  Experiment defaults;
  Params params = schedule_params(defaults);
  std::ranges::move(anti_aliasing_params(defaults.aa), std::back_inserter(params));
  return object(
      params,
      {{"name", text("The report's title")},
       {"scenes", list(any_of({text("A scene, model or species file, or a preset"), ref("scene")}), 1, max_listed)},
       {"paths", list(any_of({{{"enum", path_shape_names}}, text("A keyframe file"), ref("path")}), 1, max_listed)},
       {"size", list(integer(image_side_range_px, "Pixels"), 2, 2)},
       {"frames", any_of({integer(frame_count_range, "How many ticks are measured"), {{"const", "all"}}})},
       {"techniques", list({{"anyOf", entries}}, 1, max_listed)}},
      {"scenes"});
}

Json experiment_to_json(const Experiment& experiment) {
  Json root{{"name", experiment.name},
            {"size", {experiment.size_px.x, experiment.size_px.y}},
            {"frames", experiment.frames ? Json(*experiment.frames) : Json("all")},
            {"duration_s", as_written(experiment.duration_s)},
            {"repeats", experiment.repeats},
            {"aa", name_of(experiment.aa.method, aa_names)},
            {"alpha_to_coverage", experiment.aa.covers_by_alpha()}};
  for (const PathSpec& path : experiment.paths) root["paths"].push_back(path_to_json(path));
  for (const Series& series : experiment.series) root["techniques"].push_back(Json::parse(series.entry));
  for (const SceneSpec& scene : experiment.scenes) root["scenes"].push_back(scene_to_json(scene));
  return root;
}

}  // namespace forestlod
