#include "core/base/parallel.hpp"

#include <gtest/gtest.h>

#include <thread>

#include "core/base/cancel.hpp"

namespace forestlod {
namespace {

// Or one stand's failure would leave half of another's bake in the cache.
TEST(Parallel, AnInnerLoopThatReturnsHasRunEveryJobThoughAnOuterJobThrew) {
  std::atomic<int> half_done = 0;
  for (int round = 0; round < 20; ++round) {
    const auto outer = [&](size_t index) {
      std::this_thread::sleep_for(std::chrono::milliseconds(index == 0 ? 2 : 4));
      if (index == 0) throw std::runtime_error("one stand fails");
      std::atomic<int> ran = 0;
      parallel_for(100, [&](size_t /*inner*/) { ++ran; });
      half_done += ran != 100 ? 1 : 0;
    };
    EXPECT_THROW(parallel_for(2, outer), std::runtime_error);
  }
  EXPECT_EQ(half_done, 0);
}

TEST(Parallel, ACancelReachesNestedLoopsAndEndsWithItsScope) {
  CancelFlag flag = false;
  std::atomic<int> ran = 0;
  const auto nested = [&] {
    parallel_for(100,
                 [&](size_t /*outer*/) { parallel_for(1000, [&](size_t /*inner*/) { flag = flag || ++ran > 0; }); });
  };
  {
    const CancelScope scope(&flag);
    EXPECT_THROW(nested(), Cancelled);
  }
  EXPECT_NO_THROW(nested());
}

}  // namespace
}  // namespace forestlod
