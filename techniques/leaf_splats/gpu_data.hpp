#pragma once

#include <glm/packing.hpp>

#include "core/vk/traversal_data.hpp"

namespace forestlod::leaf_splats {

using glm::dot, glm::exp2, glm::inversesqrt, glm::max, glm::min, glm::sqrt, glm::uintBitsToFloat, glm::unpackHalf2x16;
using glm::uint, glm::uvec2, glm::vec2, glm::vec3, glm::vec4;
using glsl::Crown, glsl::max_wood_levels, glsl::WoodRange;

#include "shaders/leaf_splats/splat.glsl"
// It reads the splat's types.
#include "shaders/leaf_splats/data.glsl"

static_assert(sizeof(PackedSplat) == 12 && sizeof(Node) == 48 && sizeof(PackedLeaf) == 20 && sizeof(BaseLeaf) == 48);
static_assert(sizeof(StandRow) == 352 && sizeof(ForestRow) == 144);

}  // namespace forestlod::leaf_splats
