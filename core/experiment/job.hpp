#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "core/experiment/devices.hpp"
#include "core/experiment/experiment.hpp"
#include "core/experiment/fly.hpp"
#include "core/experiment/pictures.hpp"

// The work of an experiment. Each job is a child process, so that a crash or a hang loses one run.

namespace forestlod {

enum class Status { ok, unsupported, failed, timed_out };
inline constexpr std::array<std::string_view, 4> status_names{"ok", "unsupported", "failed", "timed_out"};

struct Job {
  /// `trace` fills the cache with the references, and needs no variant.
  enum class Task { trace, measure, time };

  Task task = Task::measure;
  /// Holds the bytes of a Scene.
  std::string scene_file;
  Variant variant;
  Flight flight;
  Gpu gpu;
  bool validate = false;
  std::string cache_folder;
  /// Pictures go to `picture_file(picture_stem, tick)`.
  std::string picture_stem;

  static void fields(auto& self, auto& visit) {
    visit(self.task, self.scene_file, self.variant, self.flight, self.gpu, self.validate, self.cache_folder,
          self.picture_stem);
  }
};

struct JobResult {
  Status status = Status::ok;
  std::string reason;

  /// From Task::measure.
  double build_s = 0;
  Statistics build_steps_s;
  GpuBytes gpu_bytes;
  Measured measured;
  /// From Task::time.
  std::vector<FrameTime> times;
  /// From Task::trace.
  std::vector<Shot> shots;
  /// The wall time that this job spent in building or loading the levels, and then on its frames.
  double building_s = 0;
  double working_s = 0;
  /// From Task::measure. Empty where no disturbed tree shows.
  std::optional<bool> draws_interaction;

  static void fields(auto& self, auto& visit) {
    visit(self.status, self.reason, self.build_s, self.build_steps_s, self.gpu_bytes, self.measured, self.times,
          self.shots, self.building_s, self.working_s, self.draws_interaction);
  }
};

/// Turns an exception into a status.
JobResult do_job(const Job& job, const Registry& registry, const Progress& progress);

/// Runs `worker JOB_FILE` and reads its result. `worker` is a command that calls `serve_job`.
JobResult do_job_in_child(const Job& job, std::vector<std::string> worker, const std::filesystem::path& job_file,
                          const Progress& progress, std::optional<double> limit_s = {});

/// Replaces the Job in `job_file` with its JobResult, and prints its progress on standard output.
void serve_job(const std::filesystem::path& job_file, const Registry& registry);

}  // namespace forestlod
