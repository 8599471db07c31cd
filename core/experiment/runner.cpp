#include "core/experiment/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/base/files.hpp"
#include "core/base/version.hpp"
#include "core/experiment/comparison_runner.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/result_files.hpp"

namespace forestlod {
namespace {

constexpr size_t software_triangle_limit = 100'000'000;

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

Machine this_machine(const RunOptions& options) {
  const Gpu& gpu = options.gpu;
  return {gpu.info().name,        gpu.info().software, gpu.gl.info.driver,
          gpu.vulkan.info.driver, processor_name(),    options.validate};
}

/// Leaves out what cannot change a figure: the time limit, the claims, and where the scenes' files lie.
Digest design_of(const Experiment& experiment, const Digest& scenes) {
  Json settings = experiment_to_json(experiment);
  for (const char* key : {"time_limit_s", "claims", "scenes"}) settings.erase(key);
  return digest_of(version().source_digest, scenes, json_text(settings));
}

/// The shard's runs of the comparison with this number, with nothing measured yet.
std::vector<Run> planned_runs(const Experiment& experiment, const Registry& registry, size_t comparison,
                              size_t runs_in_all, const Shard& shard) {
  std::vector<Run> runs;
  const size_t earlier = (comparison - 1) * experiment.run_names().size();
  size_t index = 0;
  for (const Series& series : experiment.series) {
    for (const Variant& variant : series.variants) {
      const std::string stem = slug(fmt::format("{:02}_{}", index, run_name(series.name, variant)));
      const size_t number = earlier + ++index;
      if (!shard.holds(number, runs_in_all)) continue;
      const std::unique_ptr<Technique> technique = variant.make(registry);
      const bool tunable =
          !std::ranges::find(registry, variant.technique, &TechniqueInfo::name)->quality_setting.empty();
      runs.push_back({series.name, variant, technique->api(), technique->raster(), tunable, number,
                      fmt::format("images/{}-{}", comparison, stem)});
    }
  }
  return runs;
}

/// This command's `jobs_s` and the rest of its `wall_s`, added to those of the commands that it continues.
Statistics total_spent(const Statistics& jobs_s, double wall_s, const ResultFolder& folder) {
  Statistics total = folder.recall<Statistics>("spent").value_or(Statistics());
  if (jobs_s.empty()) return total;
  for (const auto& [name, seconds] : jobs_s) {
    add_to(total, name, seconds);
    wall_s -= seconds;
  }
  add_to(total, "runner", wall_s);
  folder.remember("spent", total);
  return total;
}

std::filesystem::path folder_for(const Results& results, const RunOptions& options) {
  if (!options.out.empty()) return options.out;
  if (options.shard.count == 1) return fmt::format("out/{}-{:.8}", slug(results.name), results.identity);
  return fmt::format("out/{}-{:.8}/shard-{}-of-{}", slug(results.name), results.design, options.shard.number,
                     options.shard.count);
}

}  // namespace

Results run_experiment(Experiment experiment, const Registry& registry, const RunOptions& options) {
  const Stopwatch watch;
  Results results{.name = experiment.name,
                  .claims = experiment.claims,
                  .repeats = experiment.repeats,
                  .version = std::string(version().number),
                  .commit = std::string(version().commit),
                  .machine = this_machine(options),
                  .commands = {options.command}};
  const NoteSink note = [&](std::string_view line) {
    if (std::ranges::count(results.notes, line) == 0) options.note(results.notes.emplace_back(line));
  };

  // Every scene loads before anything is measured, so that a bad model stops the experiment at once. Only the last is
  // kept, since a sweep may have hundreds.
  const std::vector<Setup> setups = experiment.setups();
  const Setup* loaded = nullptr;
  Scene scene;
  const auto load = [&](const Setup& setup) {
    if (std::exchange(loaded, &setup) == &setup) return;
    const FileLock turn = wait_for_turn(options);
    scene = load_scene(setup.scene, note, options.cache);
  };
  Digest scenes;
  for (const Setup& setup : setups) {
    load(setup);
    scenes = digest_of(scenes, setup.name(), scene.digest());
    if (options.spare_software_driver && results.machine.software) leave_out_full_if_too_slow(experiment, scene, note);
  }
  const Digest design = design_of(experiment, scenes);
  const Digest identity = digest_of(design, options.gpu, results.machine.processor, options.validate, options.shard);
  results.design = design.hex();
  results.identity = identity.hex();
  results.experiment = json_text(experiment_to_json(experiment));
  results.planned_runs = setups.size() * experiment.paths.size() * experiment.run_names().size();
  const ResultFolder folder(folder_for(results, options), identity);

  for (size_t number = 0; const Setup& setup : setups) {
    for (const PathSpec& path : experiment.paths) {
      ++number;
      Comparison planned{.number = number,
                         .scene = setup.name(),
                         .path = path.name,
                         .swept = setup.swept,
                         .size_px = setup.size_px,
                         .aa = setup.aa,
                         .runs = planned_runs(experiment, registry, number, results.planned_runs, options.shard)};
      if (planned.runs.empty()) continue;
      load(setup);
      results.comparisons.push_back(run_comparison(std::move(planned), scene, experiment.flight(setup, scene, path),
                                                   {experiment, options, folder, results.spent_s}));
    }
  }
  results.spent_s = total_spent(results.spent_s, watch.seconds(), folder);

  write_results(results, folder.path());
  // The report is made from the files, so that `report` gives the same one.
  const FileLock turn = wait_for_turn(options);
  results = read_results(folder.path());
  write_report(results, folder.path());
  return results;
}

std::string list_runs(const Experiment& experiment, const Shard& shard) {
  const std::vector<Setup> setups = experiment.setups();
  const std::vector<std::string> names = experiment.run_names();
  std::string text;
  for (size_t number = 0; const Setup& setup : setups) {
    for (const PathSpec& path : experiment.paths) {
      for (const std::string& name : names) {
        if (!shard.holds(++number, setups.size() * experiment.paths.size() * names.size())) continue;
        text += fmt::format("{}\t{}\t{}\t{}x{}\t{}\n", number, setup.name(), path.name, setup.size_px.x,
                            setup.size_px.y, name);
      }
    }
  }
  return text;
}

}  // namespace forestlod
