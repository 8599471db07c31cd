#include "core/experiment/comparison_runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/files.hpp"

namespace forestlod {
namespace {

void add_repeat(Run& run, const std::vector<FrameTime>& times, int repeats) {
  double sum_ms = 0;
  for (size_t index = 0; index < times.size(); ++index) {
    FrameResult& frame = run.result.measured.frames[index];
    const auto add = [&](Reading& mean, double value) { mean = mean.value_or(0) + value / repeats; };
    const double trees_ms = times[index].frame_ms - times[index].treeless_ms;
    add(frame.frame_ms, times[index].frame_ms);
    add(frame.cpu_ms, times[index].cpu_ms);
    add(frame.update_ms, times[index].update_ms);
    add(frame.trees_ms, trees_ms);
    if (const StepTimes& spent = times[index].steps; spent.steps > 0) {
      add(frame.step_ms, spent.total_ms() / spent.steps);
      add(frame.step_refit_ms, spent.refit_ms / spent.steps);
      add(frame.step_rays_ms, spent.rays_ms / spent.steps);
      add(frame.step_solve_ms, spent.solve_ms / spent.steps);
      add(frame.step_longest_ms, spent.longest_ms);
    }
    sum_ms += trees_ms;
  }
  run.repeat_trees_ms.push_back(sum_ms / static_cast<double>(times.size()));
}

std::vector<NamedSummary> summarise_statistics(const std::vector<Statistics>& frames) {
  std::vector<NamedSummary> all;
  for (size_t index = 0; !frames.empty() && index < frames.front().size(); ++index) {
    std::vector<double> values(frames.size());
    for (size_t frame = 0; frame < frames.size(); ++frame) values[frame] = frames[frame].at(index).value;
    all.push_back({frames.front()[index].name, summarise(std::move(values)).value()});
  }
  return all;
}

/// How much of its time limit a run has used, and what that limit was.
struct Allowance {
  double used_s = 0;
  double limit_s = 0;
};

/// What the folder remembers of a run's measuring.
struct MeasuredRun {
  JobResult result;
  Allowance allowance;

  static void fields(auto& self, auto& visit) { visit(self.result, self.allowance); }
};

/// What it remembers of a comparison after each repeat.
struct Stage {
  Comparison comparison;
  /// One for each run.
  std::vector<Allowance> allowances;
  int repeats_done = 0;

  static void fields(auto& self, auto& visit) { visit(self.comparison, self.allowances, self.repeats_done); }
};

class ComparisonRunner : RunContext {
 public:
  ComparisonRunner(const RunContext& context, Comparison planned, const Scene& scene, Flight flight)
      : RunContext(context),
        scene_(scene),
        stage_{std::move(planned)},
        job_{.scene_file = (folder.scratch() / "scene").string(),
             .flight = std::move(flight),
             .gpu = options.gpu,
             .validate = options.validate,
             .cache_folder = options.cache.folder().string()} {}

  Comparison run() {
    const std::string step = fmt::format("comparison-{}", comparison_.number);
    if (auto earlier = folder.recall<Stage>(step); earlier && stands(*earlier)) stage_ = *std::move(earlier);
    if (stage_.repeats_done == experiment.repeats) {
      options.note(fmt::format("{}: already measured. To measure again, delete {} or give another --out.",
                               comparison_.name(), folder.path().string()));
      return std::move(comparison_);
    }
    write_file(job_.scene_file, to_bytes(scene_));
    if (stage_.repeats_done == 0) measure_runs();
    const Progress progress = begin_step("timing");
    while (stage_.repeats_done < experiment.repeats) {
      time_runs([&](double share) { progress((stage_.repeats_done + share) / experiment.repeats); });
      ++stage_.repeats_done;
      folder.remember(step, stage_);
    }
    return std::move(comparison_);
  }

 private:
  bool has_picture(const std::string& stem, const Shot& shot) const {
    return exists(folder.path() / picture_file(stem, shot.tick));
  }

  /// A failure is tried again, and so is a time-out once the limit has been raised.
  bool stands(const JobResult& result, const Allowance& allowance, const std::string& stem,
              const std::vector<Shot>& shots) const {
    if (result.status == Status::timed_out) return allowance.limit_s >= experiment.time_limit_s;
    if (result.status != Status::ok) return result.status == Status::unsupported;
    return std::ranges::all_of(shots, [&](const Shot& shot) { return has_picture(stem, shot); });
  }

  bool stands(const Stage& stage) const {
    const Comparison& done = stage.comparison;
    for (size_t index = 0; const Run& run : done.runs) {
      if (!stands(run.result, stage.allowances[index++], run.picture_stem, done.shots)) return false;
    }
    return std::ranges::all_of(
        done.shots, [&](const Shot& shot) { return !shot.has_reference || has_picture(done.reference_stem(), shot); });
  }

  Progress begin_step(std::string_view what) const {
    return options.begin_step(fmt::format("{}: {}", comparison_.name(), what));
  }

  /// With no allowance there is no limit.
  JobResult launch(Job::Task task, const std::string& stem, const Progress& progress, Allowance* allowance = nullptr) {
    constexpr std::array task_names{"references", "measuring", "timing"};
    job_.task = task;
    job_.picture_stem = (folder.path() / stem).string();
    const Stopwatch waiting;
    const FileLock turn = wait_for_turn(options);
    add_to(spent_s, "waiting", waiting.seconds());
    const Stopwatch watch;
    const Reading left_s = allowance != nullptr ? Reading(experiment.time_limit_s - allowance->used_s) : std::nullopt;
    JobResult result = do_job_in_child(job_, options.worker, folder.scratch() / "job", progress, left_s);
    if (allowance != nullptr) *allowance = {allowance->used_s + watch.seconds(), experiment.time_limit_s};
    add_to(spent_s, "building", result.building_s);
    add_to(spent_s, task_names.at(static_cast<size_t>(task)),
           result.status == Status::ok ? result.working_s : watch.seconds());
    if (result.status == Status::timed_out)
      result.reason = fmt::format("it passed the time limit of {} s", experiment.time_limit_s);
    return result;
  }

  void describe_scene() {
    comparison_.trees = scene_.tree_count();
    comparison_.source_triangles = scene_.triangle_count();
    comparison_.every_tick = job_.flight.measured.size() == job_.flight.moments.size();
    for (const Stand& stand : scene_.stands) {
      if (stand.grow_s == 0) continue;
      comparison_.grow_s = comparison_.grow_s.value_or(0) + stand.grow_s;
      comparison_.paint_s = comparison_.paint_s.value_or(0) + stand.paint_s;
    }
  }

  void measure_runs() {
    describe_scene();
    const JobResult traced = launch(Job::Task::trace, comparison_.reference_stem(), begin_step("reference"));
    comparison_.shots = traced.shots;
    for (Run& run : comparison_.runs) {
      MeasuredRun measured =
          traced.status == Status::ok ? measure(run) : MeasuredRun{{Status::failed, "the reference: " + traced.reason}};
      run.result = std::move(measured.result);
      run.statistics = summarise_statistics(std::exchange(run.result.measured.statistics, {}));
      stage_.allowances.push_back(measured.allowance);
    }
  }

  MeasuredRun measure(const Run& run) {
    const std::string step = fmt::format("measured-{}", run.number);
    auto earlier = folder.recall<MeasuredRun>(step);
    if (earlier && stands(earlier->result, earlier->allowance, run.picture_stem, comparison_.shots))
      return *std::move(earlier);
    MeasuredRun measured;
    job_.variant = run.variant;
    measured.result = launch(Job::Task::measure, run.picture_stem, begin_step(run.name()), &measured.allowance);
    folder.remember(step, measured);
    return measured;
  }

  /// Each repeat visits every run, so that a slow spell of the machine falls on all alike.
  void time_runs(const Progress& progress) {
    const auto count = static_cast<double>(comparison_.runs.size());
    for (size_t index = 0; index < comparison_.runs.size(); ++index) {
      Run& run = comparison_.runs[index];
      if (!run.ok()) continue;
      job_.variant = run.variant;
      const Progress of_run = [&](double share) { progress((static_cast<double>(index) + share) / count); };
      JobResult timed = launch(Job::Task::time, run.picture_stem, of_run, &stage_.allowances[index]);
      if (timed.status == Status::ok) {
        add_repeat(run, timed.times, experiment.repeats);
      } else {
        run.result = std::move(timed);
        run.repeat_trees_ms.clear();
        run.statistics.clear();
      }
    }
  }

  const Scene& scene_;
  Stage stage_;
  Comparison& comparison_ = stage_.comparison;
  Job job_;
};

}  // namespace

Comparison run_comparison(Comparison planned, const Scene& scene, Flight flight, const RunContext& context) {
  return ComparisonRunner(context, std::move(planned), scene, std::move(flight)).run();
}

FileLock wait_for_turn(const RunOptions& options) {
  if (options.cache.folder().empty()) return nullptr;
  const std::filesystem::path place =
      options.cache.folder() / "turns" / digest_of(host_name(), options.gpu.info().uuid).hex();
  create_directories(place);
  return wait_for_lock(place);
}

}  // namespace forestlod
