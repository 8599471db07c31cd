#include "core/lod/level_choice.hpp"

#include <algorithm>
#include <cmath>

namespace forestlod {

uint8_t level_at(std::span<const float> ends_px_per_m, float px_per_m) {
  return static_cast<uint8_t>(std::ranges::count_if(ends_px_per_m, [&](float end) { return px_per_m < end; }));
}

uint8_t level_after(uint8_t current, std::span<const float> ends_px_per_m, float px_per_m, float hysteresis) {
  return std::clamp(current, level_at(ends_px_per_m, px_per_m * (1 + hysteresis)),
                    level_at(ends_px_per_m, px_per_m * (1 - hysteresis)));
}

void Fade::advance(uint8_t wanted, float step) {
  if (wanted != wanted_) speed_ = fading() && wanted != from_ && wanted != to_ ? 2 - progress_ : 1;
  wanted_ = wanted;
  if (!fading()) to_ = wanted;
  if (!fading()) return;

  progress_ += (wanted == from_ ? -step : step) * speed_;
  // Steps that sum to a whole fade may fall short of it by their rounding.
  constexpr float rounding = 1e-4F;
  if (wanted == from_ && progress_ < rounding) *this = Fade(wanted);
  while (fading() && progress_ > 1 - rounding) {
    from_ = to_;
    to_ = wanted;
    progress_ = fading() ? progress_ - 1 : 0;
  }
}

float Fade::share() const { return std::clamp(std::round(progress_ * 1024), 1.0F, 1023.0F) / 1024; }

}  // namespace forestlod
