#pragma once

#include <atomic>
#include <stdexcept>
#include <utility>

// Stops long work from another thread, with no flag passed through every algorithm: `parallel_for` looks at it.

namespace forestlod {

using CancelFlag = std::atomic<bool>;

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

/// While it lives, `flag` governs this thread and the parallel jobs that it starts. Null governs nothing.
class CancelScope {
 public:
  explicit CancelScope(const CancelFlag* flag) : outer_(std::exchange(current(), flag)) {}
  ~CancelScope() { current() = outer_; }
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;

  static const CancelFlag*& current() {
    static thread_local const CancelFlag* flag = nullptr;
    return flag;
  }

 private:
  const CancelFlag* outer_;
};

inline void throw_if_cancelled() {
  if (const CancelFlag* flag = CancelScope::current(); flag != nullptr && flag->load(std::memory_order_relaxed))
    throw Cancelled();
}

}  // namespace forestlod
