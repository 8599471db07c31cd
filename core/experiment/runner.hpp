#pragma once

#include <filesystem>
#include <functional>

#include "core/experiment/results.hpp"
#include "core/experiment/shard.hpp"
#include "core/scene/load_scene.hpp"

namespace forestlod {

struct RunOptions {
  /// If empty, a folder under out/ that is named after the experiment and its identity.
  std::filesystem::path out;
  Shard shard;
  /// As it was typed.
  std::string command;
  Gpu gpu;
  bool validate = false;
  Cache cache;
  /// The command that serves a job file: see `serve_job`.
  std::vector<std::string> worker;
  /// Leaves `full` out where a software driver would have to draw over 100 M triangles a frame.
  bool spare_software_driver = false;

  NoteSink note;
  /// Starts a progress bar.
  std::function<Progress(const std::string& title)> begin_step;
};

/// Runs whatever the result folder still lacks, then writes the summary, the frames and the report.
Results run_experiment(Experiment experiment, const Registry& registry, const RunOptions& options);

/// A line for each of the shard's runs: its number, scene, path, size and name, with tabs between.
std::string list_runs(const Experiment& experiment, const Shard& shard);

}  // namespace forestlod
