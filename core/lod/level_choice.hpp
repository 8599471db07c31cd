#pragma once

#include <cstdint>
#include <span>

namespace forestlod {

/// The level for a tree on which a metre covers `px_per_m` pixels. Level i ends when that falls under
/// `ends_px_per_m[i]`, which descend; the level after them never ends.
uint8_t level_at(std::span<const float> ends_px_per_m, float px_per_m);

/// The same, but `current` stays until the distance is past its end by the share `hysteresis`.
uint8_t level_after(uint8_t current, std::span<const float> ends_px_per_m, float px_per_m, float hysteresis);

/// The one or two levels that a tree shows. Two split the fade noise between them, so they never overlap or leave a
/// gap.
class Fade {
 public:
  explicit Fade(uint8_t level = 0) : from_(level), to_(level), wanted_(level) {}

  /// Moves toward `wanted` by `step` fade times. A fade runs backward if its first level is wanted again. If a third is
  /// wanted it hurries on, so that it and the next fade both end within one fade time.
  void advance(uint8_t wanted, float step);

  bool fading() const { return from_ != to_; }
  uint8_t from() const { return from_; }
  uint8_t to() const { return to_; }
  uint8_t wanted() const { return wanted_; }
  /// The share of pixels that `to` draws in a fade: a multiple of 1/1024, as the shaders need, and never 0 or 1.
  float share() const;

 private:
  uint8_t from_;
  uint8_t to_;
  uint8_t wanted_;
  float progress_ = 0;
  float speed_ = 1;
};

}  // namespace forestlod
