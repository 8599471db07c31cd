#pragma once

#include "core/base/glsl.hpp"

namespace forestlod::cluster_lod {

using glm::length, glm::max;
using glm::uint, glm::uvec2, glm::vec3, glm::vec4;

#include "shaders/cluster_lod/data.glsl"

static_assert(sizeof(Node) == 48 && sizeof(StandRow) == 16);

}  // namespace forestlod::cluster_lod
