#include "core/base/parallel.hpp"

#include <tbb/parallel_for.h>

#include <mutex>

#include "core/base/cancel.hpp"

namespace forestlod {

void parallel_for(size_t count, const std::function<void(size_t)>& job) {
  // Were it bound to an outer loop, a throw there would make this one return early, and half a bake would be cached.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  const CancelFlag* flag = CancelScope::current();
  const auto guarded = [&](size_t index) {
    const CancelScope scope(flag);
    throw_if_cancelled();
    job(index);
  };
  tbb::parallel_for(size_t{0}, count, guarded, context);
}

void parallel_for(size_t count, const Progress& progress, const std::function<void(size_t)>& job) {
  std::mutex mutex;
  double done = 0;
  parallel_for(count, [&](size_t index) {
    job(index);
    const std::scoped_lock lock(mutex);
    progress(++done / static_cast<double>(count));
  });
}

}  // namespace forestlod
