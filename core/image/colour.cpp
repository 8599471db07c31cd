#include "core/image/colour.hpp"

#include <cmath>

namespace forestlod {
namespace {

double linear_from_code(double code) {
  const double value = code / 255;
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

// Fine enough that the darkest codes, 1/3294 apart, each have 20 steps.
constexpr size_t encode_steps = 65535;

const auto srgb_from_step = [] {
  std::array<uint8_t, encode_steps + 1> codes{};
  size_t step = 0;
  for (int code = 0; code < 256; ++code) {
    const double last_step = linear_from_code(code + 0.5) * encode_steps;
    while (step <= encode_steps && static_cast<double>(step) <= last_step) codes[step++] = static_cast<uint8_t>(code);
  }
  return codes;
}();

}  // namespace

const std::array<float, 256> linear_from_srgb = [] {
  std::array<float, 256> values{};
  for (size_t code = 0; code < 256; ++code)
    values[code] = static_cast<float>(linear_from_code(static_cast<double>(code)));
  return values;
}();

Rgba8 encode_srgb(glm::vec4 linear) {
  // In this order, `max` takes NaN to 0.
  const glm::vec4 held = glm::min(glm::max(glm::vec4(0), linear), 1.0F);
  const glm::ivec3 step(glm::vec3(held) * float{encode_steps} + 0.5F);
  const auto code = [](int index) { return srgb_from_step[static_cast<size_t>(index)]; };
  return {code(step.r), code(step.g), code(step.b), encode_unorm(held).a};
}

}  // namespace forestlod
