#pragma once

#include "core/base/glsl.hpp"

namespace forestlod::cluster_lod {

using glm::abs, glm::dot, glm::inversesqrt, glm::length, glm::max;
using glm::uint, glm::uvec2, glm::vec2, glm::vec3, glm::vec4;

#include "shaders/cluster_lod/data.glsl"

static_assert(sizeof(Node) == 48 && sizeof(Cluster) == 32 && sizeof(ClusterVertex) == 20 && sizeof(StandRow) == 64);

}  // namespace forestlod::cluster_lod
