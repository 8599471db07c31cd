#include "core/experiment/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/schema.hpp"
#include "core/base/text.hpp"

namespace forestlod {
namespace {

constexpr size_t max_listed = 100;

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
  Protocol& protocol = experiment.protocol;
  return {
      {"duration_s", &experiment.duration_s, duration_range_s, "How long a built-in path lasts"},
      {"repeats", &experiment.repeats, repeat_range, "How often the timing is repeated"},
      {"time_limit_s", &experiment.time_limit_s, time_limit_range_s, "The most that one run may take"},
      {"errors", &protocol.errors, {}, "Whether references are traced and errors measured"},
      {"flicker", &protocol.flicker, {}, "Whether flicker is measured, which doubles the references"},
      {"frames_in_flight", &protocol.frames_in_flight, {1, 8}, "Frames kept with the device in timing; 3 on a GPU"}};
}

Params anti_aliasing_params(AntiAliasing& aa) {
  return {
      {"aa", Choice(&aa.method, aa_names), {}, "How every technique is anti-aliased"},
      {"alpha_to_coverage", &aa.alpha_to_coverage, {}, "Whether alpha picks the samples. On by default under msaa"}};
}

void read_sweep(const JsonNode& root, Experiment& experiment) {
  const auto sweep = root.find("sweep");
  if (!sweep) return;
  for (const char* key : {"size", "aa", "alpha_to_coverage"}) {
    if (sweep->find(key) && root.find(key)) root.at(key).fail("this is swept too; set it or sweep it");
  }
  if (sweep->find("aa") && root.find("alpha_to_coverage"))
    root.at("alpha_to_coverage").fail("follows aa where that is swept; leave it out");
  experiment.sweep = sweep;
}

/// Also checks every swept value.
ClaimNames names_in(const JsonNode& root, const Experiment& experiment) {
  ClaimNames names{.runs = experiment.run_names()};
  double runs = static_cast<double>(experiment.scenes.size() * experiment.paths.size() * names.runs.size());
  if (experiment.sweep) {
    for (const std::string& key : experiment.sweep->keys())
      runs *= static_cast<double>(experiment.sweep->at(key).items(1, max_setups).size());
  }
  if (runs > max_runs) root.fail(fmt::format("{} runs in all; the limit is {}", runs, max_runs));
  for (const Setup& setup : experiment.setups()) names.scenes.push_back(setup.name());
  for (const PathSpec& path : experiment.paths) names.paths.push_back(path.name);
  for (const Series& series : experiment.series) names.series.push_back(series.name);
  if (!experiment.protocol.errors) {
    names.not_taken = {"flip", "coverage",          "wood_coverage",  "leaves_kept",
                       "pop",  "reference_leaf_px", "reference_noise"};
  }
  if (!experiment.protocol.errors || !experiment.protocol.flicker) names.not_taken.emplace_back("flicker");
  return names;
}

}  // namespace

std::vector<Setup> Experiment::setups() const {
  std::vector<Setup> all;
  for (const SceneSpec& scene : scenes) {
    const Setup base{scene, size_px, aa};
    std::ranges::move(sweep ? sweep_setups(base, *sweep) : std::vector{base}, std::back_inserter(all));
  }
  return all;
}

Flight Experiment::flight(const Setup& setup, const Scene& scene, const PathSpec& path) const {
  Flight flight = Flight::along(lay_path(path, scene, setup.size_px, duration_s), setup.size_px, frames, setup.aa);
  flight.protocol = protocol;
  return flight.animate(scene);
}

std::vector<std::string> Experiment::run_names() const {
  std::vector<std::string> names;
  for (const Series& entry : series) {
    for (const Variant& variant : entry.variants) names.push_back(run_name(entry.name, variant));
  }
  return names;
}

Experiment default_experiment(bool software) {
  Experiment experiment;
  if (software) return experiment;
  experiment.size_px = {1920, 1080};
  experiment.repeats = 5;
  experiment.protocol.frames_in_flight = 3;
  return experiment;
}

std::optional<int> read_frames(const JsonNode& node) {
  if (!node.is_string()) return node.integer(frame_count_range);
  if (lower_case(node.string()) != "all")
    node.fail(fmt::format(R"(expected a count or "all", found "{}")", node.string()));
  return std::nullopt;
}

Experiment read_experiment(const std::filesystem::path& file, const Registry& registry, Experiment experiment) {
  const JsonNode root = JsonNode::read(file);
  if (root.find("trees")) root.fail("this is a scene; give it to the command `compare`, or list it in an experiment");
  read_params(
      root, schedule_params(experiment),
      {"name", "scenes", "paths", "size", "frames", "techniques", "aa", "alpha_to_coverage", "sweep", "claims"});
  experiment.aa = read_anti_aliasing(root.find("aa"), root.find("alpha_to_coverage"));
  experiment.name = root.find("name") ? root.at("name").string() : file.stem().string();
  for (const JsonNode& node : root.at("scenes").items(1, max_listed)) experiment.scenes.push_back(read_input(node));
  if (const auto paths = root.find("paths")) {
    experiment.paths.clear();
    for (const JsonNode& node : paths->items(1, max_listed)) experiment.paths.push_back(read_path(node));
  }
  if (const auto size = root.find("size")) experiment.size_px = read_size(*size);
  if (const auto frames = root.find("frames")) experiment.frames = read_frames(*frames);
  if (const auto techniques = root.find("techniques")) {
    for (const JsonNode& node : techniques->items(1, max_listed))
      std::ranges::move(read_series(node, registry), std::back_inserter(experiment.series));
  } else {
    for (const TechniqueInfo& technique : for_any_tree(registry))
      experiment.series.push_back(make_series(technique, {}, {}, false));
  }
  number_repeats(experiment.scenes);
  number_repeats(experiment.paths);
  name_rasters(experiment.series);
  number_repeats(experiment.series);
  read_sweep(root, experiment);
  const ClaimNames names = names_in(root, experiment);
  if (const auto claims = root.find("claims")) {
    for (const JsonNode& node : claims->items(0, max_listed)) experiment.claims.push_back(read_claim(node, &names));
  }
  return experiment;
}

Json experiment_schema(const Registry& registry) {
  using namespace schema;
  Experiment defaults;
  Params params = schedule_params(defaults);
  std::ranges::move(anti_aliasing_params(defaults.aa), std::back_inserter(params));
  const Json sweep{{"type", "object"},
                   {"description", "Lists of values, by their dotted key in a scene, or for trees, size or aa"},
                   {"additionalProperties", list(Json::object(), 1, max_setups)}};
  return object(
      params,
      {{"name", text("The report's title")},
       {"scenes", list(any_of({text("A scene, model or species file, or a preset"), ref("scene")}), 1, max_listed)},
       {"paths", list(any_of({{{"enum", path_shape_names}}, text("A keyframe file"), ref("path")}), 1, max_listed)},
       {"size", list(integer(image_side_range_px, "Pixels"), 2, 2)},
       {"frames", any_of({integer(frame_count_range, "How many ticks are measured"), {{"const", "all"}}})},
       {"techniques", list(series_schema(registry), 1, max_listed)},
       {"sweep", sweep},
       {"claims", list(claim_schema(), 0, max_listed)}},
      {"scenes"});
}

Json experiment_to_json(const Experiment& experiment) {
  Json root{{"name", experiment.name},
            {"size", {experiment.size_px.x, experiment.size_px.y}},
            {"frames", experiment.frames ? Json(*experiment.frames) : Json("all")}};
  Experiment bound = experiment;  // Params point at members that they can write.
  root.update(params_to_json(schedule_params(bound)));
  root["aa"] = name_of(experiment.aa.method, aa_names);
  root["alpha_to_coverage"] = experiment.aa.covers_by_alpha();
  if (experiment.sweep) {
    root["sweep"] = experiment.sweep->json();
    for (const char* key : {"size", "aa", "alpha_to_coverage"}) {
      if (experiment.sweep->find(key)) root.erase(key);
    }
    if (experiment.sweep->find("aa")) root.erase("alpha_to_coverage");
  }
  for (const PathSpec& path : experiment.paths) root["paths"].push_back(path_to_json(path));
  for (const Series& series : experiment.series)
    root["techniques"].emplace_back(Json::parse(series.entry))["label"] = series.name;
  for (const Claim& claim : experiment.claims) root["claims"].push_back(claim_to_json(claim));
  for (const SceneSpec& scene : experiment.scenes) root["scenes"].push_back(scene_to_json(scene));
  return root;
}

}  // namespace forestlod
