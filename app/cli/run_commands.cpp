// The commands that run an experiment.

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "core/base/system.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/runner.hpp"

namespace forestlod::cli {
namespace {

int run_and_report(Experiment experiment, const Options& options, const Registry& registry,
                   bool spare_software_driver) {
  const FinishedExperiment finished = run_experiment(std::move(experiment), registry,
                                                     {.out = options.out,
                                                      .gpu = choose_gpu(list_gpus(), options.device),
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
  return run_and_report(read_experiment(options.input, registry), options, registry, false);
}

int compare(const Options& options, const Registry& registry) {
  return run_and_report(experiment_from(options, registry), options, registry, options.techniques.empty());
}

int worker(const Options& options, const Registry& registry) {
  serve_job(options.input, registry);
  return 0;
}

}  // namespace forestlod::cli
