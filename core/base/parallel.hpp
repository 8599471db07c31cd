#pragma once

#include <cstddef>
#include <functional>

namespace forestlod {

/// Calls `job(0)` to `job(count - 1)` on all cores. Calls may nest. TBB's headers are slow to compile, so they stay
/// here.
void parallel_for(size_t count, const std::function<void(size_t)>& job);

}  // namespace forestlod
