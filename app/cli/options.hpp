#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/experiment/experiment.hpp"
#include "core/experiment/pictures.hpp"

namespace forestlod::cli {

/// The command line as it was typed. Values are checked by the readers that check files, so messages are alike.
struct Options {
  using Text = std::optional<std::string>;

  /// The whole line, as a shell would take it.
  std::string command;
  std::vector<std::string> arguments;
  std::string input;
  std::string second_input;
  std::string out;
  std::string device;
  std::vector<std::string> techniques;
  std::vector<std::string> settings;
  std::vector<std::string> environment;
  std::vector<std::string> folders;
  std::vector<std::string> baselines;
  std::vector<std::string> insets;
  Text shard;
  Text time_limit;
  Text scene;
  Text at;
  Text layout;
  Text aa;
  Text alpha_to_coverage;
  Text trees;
  Text grade;
  Text height;
  Text seed;
  Text path;
  Text size;
  Text frames;
  Text repeats;
  std::string bend = "0";
  std::string show = "colour";
  bool sweep = false;
  bool dry_run = false;
  bool sequence = false;
  bool validate = false;
  bool json = false;
};

/// Throws InputError unless -o names a file with this extension that can be written.
void check_output_file(const Options& options, std::string_view extension);

/// The user's cache, checked.
Cache open_cache();

/// The input, with --trees, --grade, --height and --seed applied.
SceneSpec scene_from(const Options& options);

/// The raster paths on which a technique that has a choice runs, where --set names none.
enum class Rasters { its_default, both };

/// What `compare` runs. `experiment` holds the values for the options that are left out.
Experiment experiment_from(const Options& options, const Registry& registry, Rasters rasters = Rasters::its_default,
                           Experiment experiment = {});

/// Each --technique's entry in `registry`, or null for the reference.
std::vector<const TechniqueInfo*> techniques_or_reference(const Options& options, const Registry& registry);
/// The options, less any --technique reference.
Options without_reference(Options options, const Registry& registry);

Show show_from(const Options& options);

/// --at, which is 0 by default.
double along_from(const Options& options);

}  // namespace forestlod::cli
