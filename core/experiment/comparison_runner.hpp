#pragma once

#include "core/experiment/result_folder.hpp"
#include "core/experiment/runner.hpp"

namespace forestlod {

struct RunContext {
  const Experiment& experiment;
  const RunOptions& options;
  const ResultFolder& folder;
  Statistics& spent_s;
};

/// Takes `planned` through its steps: references, then each run's measures, then the timing. Steps that the folder
/// remembers are not taken again.
Comparison run_comparison(Comparison planned, const Scene& scene, Flight flight, const RunContext& context);

/// Processes that share a cache, a machine and a device work one at a time, so that none runs beside another's timing.
FileLock wait_for_turn(const RunOptions& options);

}  // namespace forestlod
