// The commands that run an experiment.

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "core/base/system.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/runner.hpp"

namespace forestlod::cli {
namespace {

int run_and_report(Experiment experiment, const Gpu& gpu, const Options& options, const Registry& registry,
                   bool spare_software_driver) {
  const FinishedExperiment finished = run_experiment(std::move(experiment), registry,
                                                     {.out = options.out,
                                                      .gpu = gpu,
                                                      .validate = options.validate,
                                                      .cache = open_cache(),
                                                      .worker = {this_executable().string(), "worker"},
                                                      .spare_software_driver = spare_software_driver,
                                                      .note = print_note,
                                                      .begin_step = begin_step});
  fmt::println("\n{}\nReport: {}", report_text(finished.results), absolute(finished.report).string());
  bool measured = false;
  for (const Comparison& comparison : finished.results.comparisons) {
    for (const Run& run : comparison.runs) {
      if (run.result.status == Status::failed) return 1;
      measured |= run.ok();
    }
  }
  return measured ? 0 : 1;
}

}  // namespace

int run(const Options& options, const Registry& registry) {
  Experiment experiment = read_experiment(options.input, registry);
  return run_and_report(std::move(experiment), choose_gpu(list_gpus(), options.device), options, registry, false);
}

int compare(const Options& options, const Registry& registry) {
  const Gpu gpu = choose_gpu(list_gpus(), options.device);
  // A software driver emulates mesh shaders slowly, so that path alone would misjudge a technique.
  const Rasters rasters = gpu.info().software || !gpu.info().mesh_shaders ? Rasters::both : Rasters::its_default;
  return run_and_report(experiment_from(options, registry, rasters), gpu, options, registry,
                        options.techniques.empty());
}

int worker(const Options& options, const Registry& registry) {
  serve_job(options.input, registry);
  return 0;
}

}  // namespace forestlod::cli
