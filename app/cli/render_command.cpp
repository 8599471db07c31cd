#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "core/base/drafts.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/experiment/devices.hpp"
#include "core/experiment/false_colour.hpp"
#include "core/experiment/figure/figure.hpp"
#include "core/experiment/fly.hpp"
#include "core/experiment/pictures.hpp"
#include "core/image/image_files.hpp"
#include "core/scene/ground_paint.hpp"
#include "core/scene/load_scene.hpp"

namespace forestlod::cli {
namespace {

/// A technique or the reference, ready to draw a flight's ticks in order.
class Pane {
 public:
  /// The reference.
  Pane() = default;
  Pane(const Series& series, const Registry& registry, OpenGpu& gpu, const Scene& scene, const Flight& flight,
       const Cache& cache)
      : name(series.name), technique_(series.variants.front().make(registry)) {
    technique_->build(scene, {cache, begin_step("building " + name)});
    renderer_ = gpu.renderer(scene, *technique_, flight.features());
    if (!technique_->draws_interaction() && flight.shows_disturbed_trees(scene))
      print_note(fmt::format("{}: {}", name, no_interaction));
    pilot_.emplace(*renderer_, flight);
  }

  /// The frame that an experiment would measure at `tick`. `reference` is read for Show::error, and by the reference.
  Image8 draw(int tick, Show show, const Image8& reference) {
    if (!renderer_) return reference;
    const View view = pilot_->approach(tick);
    renderer_->update(view);
    if (shows_counts(show)) return shown_picture(show, {.counts = renderer_->draw(view, Capture::counts)});
    return shown_picture(show, {.picture = renderer_->draw(view, Capture::picture).image, .reference = reference});
  }

  std::string name = "reference";

 private:
  std::unique_ptr<Technique> technique_;
  std::unique_ptr<Renderer> renderer_;
  std::optional<Pilot> pilot_;
};

/// Each --technique once. The reference is null.
std::vector<const TechniqueInfo*> chosen_in(const Registry& registry, const Options& options) {
  if (!options.sequence && options.techniques.size() > 1)
    throw InputError("--technique: one frame shows one; add --sequence for several, or see `figure`");
  if (!options.sequence && options.frames) throw InputError("--frames: needs --sequence");
  if (options.sequence && options.at) throw InputError("--at: a sequence covers the whole path; leave it out");
  std::vector<const TechniqueInfo*> chosen;
  for (const TechniqueInfo* technique : techniques_or_reference(options, registry)) {
    if (std::ranges::count(chosen, technique) == 0) chosen.push_back(technique);
  }
  return chosen;
}

void check_output(const Options& options) {
  if (!options.sequence) return check_output_file(options, ".png");
  if (lower_extension(options.out) == ".png")
    throw InputError(fmt::format("-o: a sequence needs a new or empty folder, and {} is not one", options.out));
}

}  // namespace

int render(const Options& options, const Registry& registry) {
  const std::vector<const TechniqueInfo*> chosen = chosen_in(registry, options);
  const Show show = show_from(options);
  const Options of_techniques = without_reference(options, registry);
  const bool only_traced = of_techniques.techniques.empty();
  if (only_traced && (show != Show::colour || !options.settings.empty())) {
    throw InputError("the reference has only colour and no settings; leave out --show and --set, or name a technique");
  }
  const double along = along_from(options);
  Experiment experiment = experiment_from(of_techniques, registry);
  if (!options.frames) experiment.frames.reset();
  check_output(options);
  std::optional<FolderDraft> film;
  if (options.sequence) film.emplace(options.out, "-o");
  const Cache cache = open_cache();
  OpenGpu gpu(only_traced ? Gpu() : choose_gpu(list_gpus(), options.device), options.validate, cache);

  const Setup setup = experiment.setups().front();
  const Scene scene = load_scene(setup.scene, print_note, cache);
  Flight flight = experiment.flight(setup, scene, experiment.paths.front());
  // The mean of two levels' numbers would show as a third.
  if (show == Show::lod) flight.aa = {};
  ground_patterns(cache);
  Reference reference(scene, cache);
  const bool traces = show == Show::error || std::ranges::count(chosen, nullptr) > 0;
  const auto traced = [&](int tick) { return traces ? reference.frame(flight.view(tick)).picture : Image8(); };
  std::vector<Pane> panes;
  panes.reserve(chosen.size());
  for (size_t next = 0; const TechniqueInfo* technique : chosen) {
    panes.push_back(technique == nullptr ? Pane()
                                         : Pane(experiment.series[next++], registry, gpu, scene, flight, cache));
  }
  if (!film) {
    const int tick = flight.tick_at(along);
    write_png(options.out, panes.front().draw(tick, show, traced(tick)));
    return 0;
  }
  const Progress progress = begin_step("drawing");
  for (size_t frame = 0; const int tick : flight.measured) {
    const Image8 truth = traced(tick);
    std::vector<Panel> panels;
    panels.reserve(panes.size());
    for (Pane& pane : panes) panels.push_back({pane.name, pane.draw(tick, show, truth)});
    film->write(fmt::format("frame_{:05}.png", frame), draw_side_by_side(panels));
    progress(static_cast<double>(++frame) / static_cast<double>(flight.measured.size()));
  }
  film->finish();
  fmt::println("{}: {} frames", options.out, flight.measured.size());
  return 0;
}

}  // namespace forestlod::cli
