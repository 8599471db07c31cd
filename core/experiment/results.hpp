#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/experiment/job.hpp"
#include "core/experiment/statistics.hpp"

// What a result folder holds.

namespace forestlod {

struct NamedSummary {
  std::string name;
  Summary summary;

  static void fields(auto& self, auto& visit) { visit(self.name, self.summary); }
};

/// One variant on one scene and path.
struct Run {
  std::string series;
  Variant variant;
  Api api = Api::gl;
  Raster raster = Raster::vertex;
  /// Whether its technique has a quality setting.
  bool tunable = true;
  /// Its place in the whole experiment, from 1.
  size_t number = 0;
  /// Relative to the result folder.
  std::string picture_stem;
  /// Its frames hold the mean of the repeats' times.
  JobResult result;
  /// The mean `trees_ms` of each repeat.
  std::vector<double> repeat_trees_ms;
  /// Each of the technique's own over the frames, in its order.
  std::vector<NamedSummary> statistics;

  bool ok() const { return result.status == Status::ok; }
  std::string name() const { return run_name(series, variant); }
  const std::vector<FrameResult>& frames() const { return result.measured.frames; }
  std::optional<Summary> summary(Measure measure) const { return summarise(column(frames(), measure)); }
  Reading mean(Measure measure) const {
    const auto all = summary(measure);
    return all ? Reading(all->mean) : std::nullopt;
  }
  std::optional<Estimate> trees_ms() const;
  /// Its slowest repeat less its fastest, over their mean.
  Reading drift() const;

  static void fields(auto& self, auto& visit) {
    visit(self.series, self.variant, self.api, self.raster, self.tunable, self.number, self.picture_stem, self.result,
          self.repeat_trees_ms, self.statistics);
  }
};

/// The runs of one scene and path, which compare with each other.
struct Comparison {
  /// Its place in the whole experiment, from 1.
  size_t number = 0;
  /// With the swept values.
  std::string scene;
  std::string path;
  std::vector<SweptValue> swept;
  glm::ivec2 size_px{0};
  AntiAliasing aa;
  /// 0 where the results do not say.
  size_t trees = 0;
  size_t source_triangles = 0;
  bool every_tick = false;
  /// Whether its runs took turns in each repeat. Those of different shards did not.
  bool interleaved = true;
  std::vector<Shot> shots;
  std::vector<Run> runs;
  /// Cold, of the prototypes that were grown. Empty where all were imported.
  Reading grow_s;
  Reading paint_s;

  std::string name() const { return scene + ", " + path; }
  std::string reference_stem() const;
  /// How much slower its runs were together in one repeat than in another, as a share.
  Reading drift() const;
  /// In order.
  std::vector<std::string> series_names() const;
  /// Of each series, its default run, or else its first that finished.
  std::vector<const Run*> default_runs() const;

  static void fields(auto& self, auto& visit) {
    visit(self.number, self.scene, self.path, self.swept, self.size_px, self.aa, self.trees, self.source_triangles,
          self.every_tick, self.interleaved, self.shots, self.runs, self.grow_s, self.paint_s);
  }
};

/// All that times depend on, beside the code and the experiment.
struct Machine {
  std::string name;
  bool software = false;
  /// Empty where the device lacks that API.
  std::string gl_driver;
  std::string vulkan_driver;
  /// Empty where the results do not say.
  std::string processor;
  /// Validation slows a frame.
  bool validated = false;

  /// Whether times from the two may be compared.
  bool is_like(const Machine& other) const { return !processor.empty() && *this == other; }
  std::string description() const { return processor.empty() ? name : name + " on " + processor; }
  bool operator==(const Machine&) const = default;
};

/// Some or all of one experiment's runs, from like machines.
struct Results {
  std::string name;
  /// Resolved, as JSON.
  std::string experiment;
  std::vector<Claim> claims;
  int repeats = 1;
  int frames_in_flight = 1;
  std::string version;
  std::string commit;
  /// A digest of the experiment, its scenes' contents and the sources. Its shards share it, on any machine.
  std::string design;
  /// Of the design, the machine and the shard.
  std::string identity;
  Machine machine;
  /// As they were typed.
  std::vector<std::string> commands;
  size_t planned_runs = 0;
  std::vector<std::string> notes;
  /// Where the wall time of the commands went, in seconds.
  Statistics spent_s;
  std::vector<Comparison> comparisons;
  /// Those that hold its pictures.
  std::vector<std::filesystem::path> folders;

  size_t run_count() const;
  /// What a reader must know before trusting the figures. Often empty.
  std::vector<std::string> caveats() const;
  /// A file of `picture_file`, if it was kept.
  std::optional<std::filesystem::path> find_picture(const std::string& file) const;
};

}  // namespace forestlod
