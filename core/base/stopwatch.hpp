#pragma once

#include <chrono>

namespace forestlod {

class Stopwatch {
 public:
  using Clock = std::chrono::steady_clock;

  double ms_until(Clock::time_point end) const {
    return std::chrono::duration<double, std::milli>(end - start_).count();
  }
  double seconds() const { return ms_until(Clock::now()) / 1000; }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace forestlod
