#include "app/viewer/session/choices.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace forestlod::viewer {
namespace {

Series series_of(const Variant& variant, const Registry& registry) {
  const TechniqueInfo& technique = variant.info(registry);
  const Json defaults = params_to_json(technique.make()->params());
  const JsonNode settings = JsonNode::parse(variant.settings, variant.technique);
  std::vector<Override> changed;
  for (const std::string& key : settings.keys()) {
    if (settings.at(key).json() != defaults[key]) changed.push_back({key, settings.at(key)});
  }
  return make_series(technique, changed, {}, false);
}

bool is_json_with(const std::filesystem::path& file, std::initializer_list<std::string_view> keys) {
  std::error_code error;
  if (!lower_extension(file).starts_with(".json") || !is_regular_file(file, error)) return false;
  const JsonNode root = JsonNode::read(file);
  return std::ranges::any_of(keys, [&](std::string_view key) { return root.find(key).has_value(); });
}

/// The fewest evenly spaced frames, from `least`, that have `tick` among them.
int frames_through(const Flight& flight, int tick, int least) {
  const auto last = static_cast<int>(flight.moments.size()) - 1;
  for (int frames = least; frames <= last; ++frames) {
    const double nearest = std::round(static_cast<double>(tick) * (frames - 1) / last);
    if (flight.tick_at(nearest / (frames - 1)) == tick) return frames;
  }
  return last + 1;
}

}  // namespace

PathSpec Framing::course() const {
  return pose.camera ? PathSpec{"pose", std::nullopt, {{0, *pose.camera, pose.weather}}} : *path;
}

Flight Framing::flight(const Scene& scene) const {
  return Flight::along(lay_path(course(), scene, environment, size_px, duration_s), size_px, 1, aa).animate(scene);
}

Pose Framing::off_path(const Pose& at, const Flight& flight) const {
  if (at.camera) return at;
  Moment moment = flight.moments[std::min(static_cast<size_t>(at.tick), flight.moments.size() - 1)];
  // No file can put the sun under the horizon by its angles.
  moment.environment.sun_elevation_deg = std::max(moment.environment.sun_elevation_deg, 0.0F);
  const Json before = environment.to_json();
  const Json now = moment.environment.to_json();
  Json changes = Json::object();
  for (const auto& [key, value] : now.items()) {
    if (!path->keyframes.empty() && before.value(key, Json()) != value) changes[key] = value;
  }
  return {.camera = moment.camera, .weather = changes.dump()};
}

Environment Framing::weather() const {
  Environment kept = environment;
  kept.read(JsonNode::parse(pose.weather, "weather"));
  return kept;
}

void Framing::change_weather(const Json& changes) {
  environment.read({changes, "weather"});
  Json kept = Json::parse(pose.weather);
  for (const auto& [key, value] : changes.items()) {
    kept.erase(key);
    // The clock and the angles each replace the other.
    if (key == "time_of_day_h") {
      kept.erase("sun_azimuth_deg");
      kept.erase("sun_elevation_deg");
    }
    if (key == "sun_azimuth_deg" || key == "sun_elevation_deg") kept.erase("time_of_day_h");
  }
  pose.weather = kept.dump();
}

int Framing::tick_in(const Flight& flight) const {
  return std::min(pose.tick, static_cast<int>(flight.moments.size()) - 1);
}

Subject::Subject(const Variant& chosen, const Registry& registry) {
  Series series = series_of(chosen, registry);
  title = std::move(series.name);
  variant = std::move(series.variants.front());
}

Subject subject_of(const TechniqueInfo& technique, const Registry& registry) {
  return {make_series(technique, {}, {}, false).variants.front(), registry};
}

Opened open_experiment(const Experiment& experiment, const Registry& registry) {
  const std::vector<Setup> setups = experiment.setups();
  const Setup& first = setups.front();
  Opened opened{first.scene, experiment.paths.front(), experiment.duration_s, first.aa, first.size_px};
  for (const Series& series : experiment.series) {
    if (opened.subjects.size() == most_panes) break;
    const auto usual = std::ranges::find(series.variants, true, &Variant::is_default);
    opened.subjects.emplace_back(usual != series.variants.end() ? *usual : series.variants.front(), registry);
  }
  const size_t runs = setups.size() * experiment.paths.size() * experiment.run_names().size();
  if (runs > opened.subjects.size()) {
    opened.notes.push_back(fmt::format("{} has {} runs; the panes show {} of them, on {} along {}", experiment.name,
                                       runs, opened.subjects.size(), first.name(), opened.path->name));
  }
  return opened;
}

bool is_experiment_file(const std::filesystem::path& file) { return is_json_with(file, {"scenes"}); }

Opened open_input(const std::string& input, const Registry& registry) {
  if (is_experiment_file(input)) return open_experiment(read_experiment(input, registry), registry);
  const JsonNode name(input, "Open");
  if (is_json_with(input, {"keyframes", "shape"})) return {.path = read_path(name)};
  return {read_input(name)};
}

Experiment experiment_of(SceneSpec scene, const Scene& loaded, const Framing& framing,
                         const std::vector<Subject>& subjects, const Registry& registry, Experiment defaults) {
  Experiment experiment = std::move(defaults);
  for (const Subject& subject : subjects) {
    if (!subject.variant || std::ranges::count(experiment.series, subject.title, &Series::name) > 0) continue;
    experiment.series.push_back(series_of(*subject.variant, registry));
  }
  if (experiment.series.empty()) throw InputError("an experiment needs a technique, and every pane has the reference");
  const Flight flight = framing.flight(loaded);
  experiment.frames = frames_through(flight, framing.tick_in(flight), *experiment.frames);
  experiment.name = scene.name;
  scene.environment = framing.environment;
  experiment.scenes = {std::move(scene)};
  experiment.paths = {framing.course()};
  experiment.duration_s = framing.duration_s;
  experiment.size_px = framing.size_px;
  experiment.aa = framing.aa;
  return experiment;
}

}  // namespace forestlod::viewer
