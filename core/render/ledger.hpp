#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

namespace forestlod {

struct GpuBytes {
  size_t geometry = 0;
  size_t textures = 0;
  /// Tables, queues and all else that changes from frame to frame.
  size_t working = 0;

  size_t total() const { return geometry + textures + working; }
};

/// Which of the three a resource counts as.
using MemoryKind = size_t GpuBytes::*;

/// The device memory that one technique holds. It must outlive its charges.
class Ledger {
 public:
  struct Refund {
    MemoryKind kind;
    size_t bytes;
    void operator()(Ledger* ledger) const {
      ledger->held_.*kind -= bytes;
      in_process() -= bytes;
    }
  };
  /// Counts until it is destroyed.
  using Charge = std::unique_ptr<Ledger, Refund>;

  Charge charge(MemoryKind kind, size_t bytes) {
    held_.*kind += bytes;
    in_process() += bytes;
    if (held_.total() > peak_.total()) peak_ = held_;
    return Charge(this, {kind, bytes});
  }

  const GpuBytes& held() const { return held_; }
  const GpuBytes& peak() const { return peak_; }
  /// Over every ledger of the process, the harnesses' own among them.
  static size_t held_by_all() { return in_process(); }

 private:
  static std::atomic<size_t>& in_process() {
    static std::atomic<size_t> bytes;
    return bytes;
  }

  GpuBytes held_;
  GpuBytes peak_;
};

}  // namespace forestlod
