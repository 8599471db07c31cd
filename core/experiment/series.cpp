#include "core/experiment/series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/schema.hpp"

namespace forestlod {
namespace {

constexpr size_t max_variants = 256;
constexpr const char* raster_key = "raster";

/// "a=1 b=x" for the `keys` of `settings`.
std::string describe(const Json& settings, const std::vector<std::string>& keys) {
  std::string text;
  for (const std::string& key : keys)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value_text(settings[key]));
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
    const std::vector<JsonNode> values = sweep.value.items(1, max_variants);
    if (all.size() * values.size() > max_variants)
      sweep.value.fail(fmt::format("the sweep passes the limit of {} runs", max_variants));
    for (const Json& settings : all) {
      for (const JsonNode& value : values) {
        Json next = with_value(info, settings, sweep.key, value);
        // Results tell runs by name, so a value that is listed twice runs once.
        if (std::ranges::count(more, next) == 0) more.push_back(std::move(next));
      }
    }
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

}  // namespace

std::string run_name(const std::string& series, const Variant& variant) {
  return variant.label.empty() ? series : series + " " + variant.label;
}

std::string value_text(const Json& value) {
  return value.is_string()   ? value.get<std::string>()
         : value.is_number() ? fmt::format("{}", value.get<double>())
                             : value.dump();
}

const TechniqueInfo& Variant::info(const Registry& registry) const {
  const JsonNode name(technique, "technique");
  return find_technique(registry, name);
}

std::unique_ptr<Technique> Variant::make(const Registry& registry) const {
  std::unique_ptr<Technique> made = info(registry).make();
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

std::vector<Override> every_raster(const TechniqueInfo& technique, const std::vector<Override>& fixed) {
  const std::unique_ptr<Technique> made = technique.make();
  const Params params = made->params();
  const auto raster = std::ranges::find(params, raster_key, &Param::name);
  if (raster == params.end() || std::ranges::count(fixed, raster_key, &Override::key) > 0) return {};
  const Choice* choice = std::get_if<Choice>(&raster->member);
  if (choice == nullptr) return {};
  // Its default comes first.
  Json paths = Json::array({choice->names[choice->get()]});
  for (const std::string_view name : choice->names) {
    if (name != choice->names[choice->get()]) paths.push_back(name);
  }
  return {{raster_key, JsonNode(paths, "every raster path")}};
}

std::vector<Series> read_series(const JsonNode& node, const Registry& registry) {
  if (node.is_string()) return {make_series(find_technique(registry, node), {}, {}, false)};
  node.allow_keys({"name", "label", "set", "sweep"});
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
  std::vector<Series> all =
      series_by_raster(technique, fixed, quality ? std::vector<Override>() : read_overrides(sweep), quality);
  if (const auto label = node.find("label")) {
    if (label->string().empty()) label->fail("is empty; give a name, or leave it out");
    for (Series& series : all) series.name = label->string();
  }
  return all;
}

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

Json series_schema(const Registry& registry) {
  using namespace schema;
  Json entries = Json::array();
  for (const TechniqueInfo& info : registry) {
    const std::unique_ptr<Technique> technique = info.make();
    Json lists = Json::object();
    for (const Param& param : technique->params()) lists[param.name] = list(of(param), 1, max_variants);
    const Json name{{"const", info.name}, {"description", info.summary}};
    const Json sweep = any_of({{{"const", "quality"}}, object({}, lists)});
    entries.push_back(name);
    entries.push_back(object({},
                             {{"name", name},
                              {"label", text("What results call it")},
                              {"set", object(technique->params())},
                              {"sweep", sweep}},
                             {"name"}));
  }
  return {{"anyOf", entries}};
}

}  // namespace forestlod
