#include "app/viewer/view_command.hpp"

#include <nlohmann/json.hpp>

#include "app/viewer/window/viewer.hpp"
#include "core/base/error.hpp"

namespace forestlod::viewer {
namespace {

/// Those of --technique in order, each with its --set. A technique may be named twice.
std::vector<Subject> named_subjects(const cli::Options& options, const Experiment& experiment,
                                    const Registry& registry) {
  std::vector<Subject> subjects;
  for (const TechniqueInfo* technique : cli::techniques_or_reference(options, registry)) {
    subjects.emplace_back();
    for (const Series& series : experiment.series) {
      if (technique != nullptr && series.variants.front().technique == technique->name)
        subjects.back() = {series.variants.front(), registry};
    }
  }
  return subjects;
}

/// With no --technique: those that --set names, then the first with a quality setting. The reference is the third.
void add_usual_techniques(cli::Options& options, const Registry& registry, size_t panes) {
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(options.techniques, name) == 0) options.techniques.push_back(name);
  };
  for (const std::string& setting : options.settings) {
    for (const TechniqueInfo& technique : registry) {
      if (setting.starts_with(std::string(technique.name) + ".")) add(std::string(technique.name));
    }
  }
  for (const TechniqueInfo& technique : registry) {
    if (options.techniques.size() == 2 && panes > 2) add("reference");
    if (options.techniques.size() < panes && !technique.quality_setting.empty()) add(std::string(technique.name));
  }
}

Opened from_experiment_file(const cli::Options& options, const Registry& registry) {
  if (!options.techniques.empty() || !options.settings.empty() || !options.environment.empty() || options.trees ||
      options.grade || options.height || options.seed || options.path || options.size || options.aa ||
      options.alpha_to_coverage) {
    throw InputError(options.input +
                     ": an experiment has its own scene, techniques, path and size; leave out the options for those");
  }
  return open_input(options.input, registry);
}

Opened from_options(cli::Options options, const Registry& registry, size_t usual_panes) {
  if (options.techniques.empty()) add_usual_techniques(options, registry, usual_panes);
  if (options.techniques.size() > most_panes)
    throw InputError(fmt::format("--technique: there are at most {} panes, and {} are named", most_panes,
                                 options.techniques.size()));
  const Experiment experiment = cli::experiment_from(cli::without_reference(options, registry), registry);
  Opened opened{experiment.scenes.front(), experiment.paths.front(), {}, experiment.aa};
  if (options.size) opened.size_px = experiment.size_px;
  opened.subjects = named_subjects(options, experiment, registry);
  return opened;
}

}  // namespace

int view(const cli::Options& options, const Registry& registry) {
  Preferences preferences;
  std::vector<std::string> notes;
  try {
    preferences.load();
  } catch (const InputError& error) {
    notes.push_back(fmt::format("The layout was not all restored. {}", error.what()));
  }
  if (options.layout)
    preferences.arrangement =
        static_cast<Arrangement>(JsonNode(*options.layout, "--layout").choice("layout", arrangement_names));
  const Show show = cli::show_from(options);
  Opened opened = is_experiment_file(options.input)
                      ? from_experiment_file(options, registry)
                      : from_options(options, registry, static_cast<size_t>(preferences.panes));
  opened.along = cli::along_from(options);
  opened.notes.insert(opened.notes.end(), notes.begin(), notes.end());
  const Cache cache = cli::open_cache();

  Window window(preferences);
  Desk desk({registry, cache, options.device, options.validate, Window::wake}, preferences);
  desk.session.manner.show = show;
  // If the scene fails to load, these are still there for the next.
  for (Subject& subject : std::exchange(opened.subjects, {})) desk.session.add_pane(std::move(subject));
  while (desk.session.panes.size() < least_panes) desk.session.add_pane({});
  desk.session.open(std::move(opened));
  Viewer(window, desk).run();

  window.note_size(desk.preferences);
  // The threads may take a frame to stop.
  window.hide();
  desk.preferences.panes = static_cast<int>(desk.session.panes.size());
  desk.preferences.save();
  return 0;
}

}  // namespace forestlod::viewer
