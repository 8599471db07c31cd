#pragma once

#include <cstdint>

namespace forestlod {

/// A SplitMix64 stream (Steele, Lea and Flood 2014). The same numbers on every compiler and machine.
class Random {
 public:
  explicit constexpr Random(uint64_t seed) : key_(mix(seed + golden_gamma)), state_(key_) {}

  /// An independent stream. It depends on the seed and `name` alone, not on what has been drawn here.
  constexpr Random stream(uint64_t name) const { return Random(key_ ^ mix(name + 1)); }

  constexpr uint64_t bits() { return mix(state_ += golden_gamma); }
  /// In [0, 1).
  constexpr float unit() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }
  constexpr float between(float low, float high) { return low + (high - low) * unit(); }
  /// In [0, count).
  constexpr uint32_t below(uint32_t count) { return static_cast<uint32_t>(((bits() >> 32) * count) >> 32); }

 private:
  static constexpr uint64_t golden_gamma = 0x9e3779b97f4a7c15;
  static constexpr uint64_t mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  uint64_t key_;
  uint64_t state_;
};

}  // namespace forestlod
