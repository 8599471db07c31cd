#pragma once

#include "core/base/glsl.hpp"

namespace forestlod::glsl {

using glm::cos, glm::normalize, glm::sign, glm::sin;

#include "shaders/common/curl.glsl"

}  // namespace forestlod::glsl
