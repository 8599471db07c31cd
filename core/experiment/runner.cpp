#include "core/experiment/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/base/version.hpp"
#include "core/experiment/image_measures.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/result_folder.hpp"
#include "core/image/image_files.hpp"

namespace forestlod {
namespace {

constexpr size_t software_triangle_limit = 100'000'000;

Shot frame_trees(int tick, const Mask& mask) {
  Box trees;
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask.at(x, y) != 0) trees.add(glm::vec3(x, y, 0));
    }
  }
  if (trees.empty()) return {tick, {0, 0}, {mask.width, mask.height}};
  return {tick, glm::ivec2(trees.low), glm::ivec2(trees.size()) + 1};
}

void add_repeat(Run& run, const std::vector<FrameTime>& times, int repeats) {
  double sum_ms = 0;
  for (size_t index = 0; index < times.size(); ++index) {
    FrameResult& frame = run.result.measured.frames[index];
    const auto add = [&](Reading& mean, double value) { mean = mean.value_or(0) + value / repeats; };
    const double trees_ms = times[index].frame_ms - times[index].treeless_ms;
    add(frame.frame_ms, times[index].frame_ms);
    add(frame.cpu_ms, times[index].cpu_ms);
    add(frame.trees_ms, trees_ms);
    sum_ms += trees_ms;
  }
  run.repeat_trees_ms.push_back(sum_ms / static_cast<double>(times.size()));
}

/// Takes one scene and path through its three steps: references, then each run's measures, then the timing.
class ComparisonRunner {
 public:
  ComparisonRunner(const Experiment& experiment, const Registry& registry, const RunOptions& options,
                   const ResultFolder& folder, size_t number)
      : experiment_(experiment), registry_(registry), options_(options), folder_(folder), number_(number) {}

  Comparison run(const Scene& scene, const PathSpec& path) {
    const std::string step = fmt::format("comparison-{}", number_);
    if (auto done = folder_.recall<Comparison>(step); done && is_whole(*done)) {
      options_.note(fmt::format("{}, {}: already measured. To measure again, delete {} or give another --out.",
                                scene.name, path.name, folder_.path().string()));
      return *std::move(done);
    }
    comparison_ = {scene.name, path.name, scene.tree_count(), scene.triangle_count(), stem("reference")};
    for (const Stand& stand : scene.stands) {
      if (stand.grow_s == 0) continue;
      comparison_.grow_s = comparison_.grow_s.value_or(0) + stand.grow_s;
      comparison_.paint_s = comparison_.paint_s.value_or(0) + stand.paint_s;
    }
    job_ = {.scene_file = (folder_.scratch() / "scene").string(),
            .flight = experiment_.flight(scene, path),
            .gpu = options_.gpu,
            .validate = options_.validate,
            .cache_folder = options_.cache.folder().string()};
    comparison_.every_tick = job_.flight.measured.size() == job_.flight.moments.size();
    write_file(job_.scene_file, to_bytes(scene));
    trace_references(scene);
    for (const Series& series : experiment_.series) {
      for (const Variant& variant : series.variants) measure(series, variant);
    }
    time_runs();
    folder_.remember(step, comparison_);
    return std::move(comparison_);
  }

 private:
  std::string stem(std::string_view name) const { return fmt::format("images/{}-{}", number_, slug(name)); }

  bool has_pictures(const std::string& stem, const std::vector<Shot>& shots) const {
    return std::ranges::all_of(
        shots, [&](const Shot& shot) { return exists(folder_.path() / picture_file(stem, shot.tick)); });
  }

  bool is_whole(const Comparison& done) const {
    std::vector<Shot> traced = done.shots;
    std::erase_if(traced, [](const Shot& shot) { return !shot.has_reference; });
    return has_pictures(done.reference_stem, traced) && std::ranges::all_of(done.runs, [&](const Run& run) {
             return run.ok() ? has_pictures(run.picture_stem, done.shots) : run.result.status != Status::failed;
           });
  }

  Progress begin_step(std::string_view what) const {
    return options_.begin_step(fmt::format("{}, {}: {}", comparison_.scene, comparison_.path, what));
  }

  JobResult launch(Job::Task task, const Run& run, const Progress& progress) {
    job_.task = task;
    job_.variant = run.variant;
    job_.picture_stem = (folder_.path() / run.picture_stem).string();
    return do_job_in_child(job_, options_.worker, folder_.scratch() / "job", progress);
  }

  /// Fills the cache, from which each run then reads them.
  void trace_references(const Scene& scene) {
    const Progress progress = begin_step("reference");
    const Flight& flight = job_.flight;
    Reference reference(scene, options_.cache);
    for (double done = 0; const int tick : flight.measured) {
      const View view = flight.view(tick);
      const bool pictured = std::ranges::count(flight.pictured(), tick) > 0;
      if (reference.refusal(view)) {
        if (pictured) comparison_.shots.push_back({tick, {0, 0}, flight.size_px, false});
      } else if (const ReferenceFrame frame = reference.frame(view); pictured) {
        write_png(folder_.path() / picture_file(comparison_.reference_stem, tick), frame.picture);
        comparison_.shots.push_back(frame_trees(tick, near_trees(frame.cover, frame.tree_shade)));
      }
      progress(++done / static_cast<double>(flight.measured.size()));
    }
  }

  void measure(const Series& series, const Variant& variant) {
    const std::unique_ptr<Technique> technique = variant.make(registry_);
    const size_t index = comparison_.runs.size();
    Run& run = comparison_.runs.emplace_back(series.name, variant, technique->api(), technique->raster());
    run.tunable = !std::ranges::find(registry_, variant.technique, &TechniqueInfo::name)->quality_setting.empty();
    run.picture_stem = stem(fmt::format("{:02}_{}", index, run.name()));
    const std::string step = fmt::format("measured-{}-{}", number_, index);
    if (auto earlier = folder_.recall<JobResult>(step); earlier && has_pictures(run.picture_stem, comparison_.shots)) {
      run.result = *std::move(earlier);
      return;
    }
    run.result = launch(Job::Task::measure, run, begin_step(run.name()));
    if (run.ok()) folder_.remember(step, run.result);
  }

  /// Each repeat visits every run, so that a slow spell of the machine falls on all alike.
  void time_runs() {
    const Progress progress = begin_step("timing");
    const double jobs = experiment_.repeats * static_cast<double>(comparison_.runs.size());
    double done = 0;
    for (int repeat = 0; repeat < experiment_.repeats; ++repeat) {
      for (Run& run : comparison_.runs) {
        if (run.ok()) {
          JobResult timed = launch(Job::Task::time, run, [&](double share) { progress((done + share) / jobs); });
          if (timed.status == Status::ok) {
            add_repeat(run, timed.times, experiment_.repeats);
          } else {
            run.result = std::move(timed);
            run.repeat_trees_ms.clear();
          }
        }
        progress(++done / jobs);
      }
    }
  }

  const Experiment& experiment_;
  const Registry& registry_;
  const RunOptions& options_;
  const ResultFolder& folder_;
  size_t number_;
  Comparison comparison_;
  Job job_;
};

void leave_out_full_if_too_slow(Experiment& experiment, const Scene& scene, const NoteSink& note) {
  if (scene.triangle_count() <= software_triangle_limit) return;
  if (std::erase_if(experiment.series, [](const Series& series) { return series.variants[0].technique == "full"; }) >
      0) {
    note(
        fmt::format("full is left out: a software driver would have to draw {} M triangles a frame. Name it with "
                    "--technique to run it anyway.",
                    scene.triangle_count() / 1'000'000));
  }
}

}  // namespace

FinishedExperiment run_experiment(Experiment experiment, const Registry& registry, const RunOptions& options) {
  Results results{.gpu = options.gpu, .validated = options.validate};
  const NoteSink note = [&](std::string_view line) { options.note(results.notes.emplace_back(line)); };

  // Every scene loads before anything is measured, so that a bad model stops the experiment at once.
  std::vector<Scene> scenes;
  PrototypeCache prototypes(options.cache);
  results.identity = digest_of(version().source_digest, options.gpu, options.validate);
  for (const SceneSpec& spec : experiment.scenes) {
    const Scene& scene = scenes.emplace_back(load_scene(spec, note, prototypes));
    results.identity = digest_of(results.identity, scene.digest());
    if (options.spare_software_driver && options.gpu.info().software)
      leave_out_full_if_too_slow(experiment, scene, note);
  }
  results.identity = digest_of(results.identity, json_text(experiment_to_json(experiment)));
  const std::filesystem::path automatic = fmt::format("out/{}-{:.8}", slug(experiment.name), results.identity.hex());
  const ResultFolder folder(options.out.empty() ? automatic : options.out, results.identity);

  for (const Scene& scene : scenes) {
    for (const PathSpec& path : experiment.paths) {
      ComparisonRunner runner(experiment, registry, options, folder, results.comparisons.size() + 1);
      results.comparisons.push_back(runner.run(scene, path));
    }
  }
  results.experiment = std::move(experiment);
  write_file(folder.path() / "summary.json", summary_json(results));
  write_file(folder.path() / "frames.csv", frames_csv(results));
  write_file(folder.path() / "report.html", report_html(results, folder.path()));
  return {std::move(results), folder.path() / "report.html"};
}

}  // namespace forestlod
