#pragma once

#include <functional>

namespace forestlod {

/// Hears what share of a job is done, from one thread at a time. It may throw, which cancels the job.
using Progress = std::function<void(double done)>;

inline void ignore_progress(double /*done*/) {}

}  // namespace forestlod
