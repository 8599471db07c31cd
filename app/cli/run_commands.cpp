// The commands that run an experiment.

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "core/base/error.hpp"
#include "core/base/installation.hpp"
#include "core/experiment/report/report.hpp"
#include "core/experiment/runner.hpp"

namespace forestlod::cli {
namespace {

Shard shard_from(const Options& options) {
  if (!options.shard) return {};
  const size_t slash = options.shard->find('/');
  if (slash == std::string::npos)
    throw InputError(fmt::format("--shard: expected I/N, such as 2/8, found {}", *options.shard));
  const int count = JsonNode::from_argument(options.shard->substr(slash + 1), "--shard: N").integer({1, max_runs});
  const int number =
      JsonNode::from_argument(options.shard->substr(0, slash), "--shard: I").integer({1, static_cast<double>(count)});
  return {static_cast<size_t>(number), static_cast<size_t>(count)};
}

int run_and_report(Experiment experiment, const Gpu& gpu, const Options& options, const Registry& registry,
                   bool spare_software_driver) {
  const Shard shard = shard_from(options);
  if (options.time_limit) {
    experiment.time_limit_s =
        static_cast<float>(JsonNode::from_argument(*options.time_limit, "--time-limit").number(time_limit_range_s));
  }
  if (options.dry_run) {
    const std::string runs = list_runs(experiment, shard);
    fmt::print("{}", runs);
    print_note(fmt::format("{} runs on {}. Nothing was measured.", std::ranges::count(runs, '\n'), gpu.info().name));
    return 0;
  }
  const Results results = run_experiment(std::move(experiment), registry,
                                         {.out = options.out,
                                          .shard = shard,
                                          .command = options.command,
                                          .gpu = gpu,
                                          .validate = options.validate,
                                          .cache = open_cache(),
                                          .worker = {running_executable().string(), "worker"},
                                          .spare_software_driver = spare_software_driver,
                                          .note = print_note,
                                          .begin_step = begin_step});
  fmt::println("\n{}\nReport: {}", report_text(results), absolute(results.folders.front() / "report.html").string());
  // A shard may rightly hold no run that this device can do.
  bool measured = shard.count > 1;
  for (const Comparison& comparison : results.comparisons) {
    for (const Run& run : comparison.runs) {
      if (run.result.status == Status::failed) return 1;
      measured |= run.ok();
    }
  }
  return measured ? 0 : 1;
}

}  // namespace

int run(const Options& options, const Registry& registry) {
  const Gpu gpu = choose_gpu(list_gpus(), options.device);
  return run_and_report(read_experiment(options.input, registry, default_experiment(gpu.info().software)), gpu, options,
                        registry, false);
}

int compare(const Options& options, const Registry& registry) {
  const Gpu gpu = choose_gpu(list_gpus(), options.device);
  // A software driver emulates mesh shaders slowly, so that path alone would misjudge a technique.
  const Rasters rasters = gpu.info().software || !gpu.info().mesh_shaders ? Rasters::both : Rasters::its_default;
  return run_and_report(experiment_from(options, registry, rasters, default_experiment(gpu.info().software)), gpu,
                        options, registry, options.techniques.empty());
}

int worker(const Options& options, const Registry& registry) {
  serve_job(options.input, registry);
  return 0;
}

}  // namespace forestlod::cli
