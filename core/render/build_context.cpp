#include "core/render/build_context.hpp"

#include <mutex>

namespace forestlod {

void BuildContext::for_each(size_t count, const std::function<void(size_t)>& job) const {
  std::mutex mutex;
  double done = 0;
  parallel_for(count, [&](size_t index) {
    job(index);
    const std::scoped_lock lock(mutex);
    progress(++done / static_cast<double>(count));
  });
}

}  // namespace forestlod
