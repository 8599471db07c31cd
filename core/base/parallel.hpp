#pragma once

#include <cstddef>
#include <functional>

#include "core/base/progress.hpp"

namespace forestlod {

/// Calls `job(0)` to `job(count - 1)` on all cores. Calls may nest. It returns only if every job has run; otherwise it
/// throws a job's exception, or Cancelled. TBB's headers are slow to compile, so they stay here.
void parallel_for(size_t count, const std::function<void(size_t)>& job);
/// The same, and `progress` hears of each job that ends.
void parallel_for(size_t count, const Progress& progress, const std::function<void(size_t)>& job);

}  // namespace forestlod
