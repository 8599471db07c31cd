#pragma once

#include "core/base/glsl.hpp"
#include "core/tree/portable_math.hpp"

namespace forestlod::glsl {
namespace bending {

using glm::normalize, glm::sign;

// The generator curls its leaves with this text, and must give the same bytes on every system.
inline float cos(float angle_rad) { return portable::cos_sin(glm::degrees(angle_rad)).x; }
inline float sin(float angle_rad) { return portable::cos_sin(glm::degrees(angle_rad)).y; }

#include "shaders/common/curl.glsl"

}  // namespace bending

using bending::curled, bending::curled_normal;

}  // namespace forestlod::glsl
