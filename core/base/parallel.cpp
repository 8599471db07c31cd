#include "core/base/parallel.hpp"

#include <tbb/parallel_for.h>

namespace forestlod {

void parallel_for(size_t count, const std::function<void(size_t)>& job) { tbb::parallel_for(size_t{0}, count, job); }

}  // namespace forestlod
