#pragma once

#include "core/base/math.hpp"

namespace forestlod::broadleaf {

using glm::uint, glm::uvec2, glm::vec2, glm::vec3, glm::vec4;

#include "shaders/broadleaf/data.glsl"

static_assert(sizeof(Node) == 48 && sizeof(PackedLeaf) == 32 && sizeof(BaseQuad) == 48 && sizeof(Chunk) == 16 &&
              sizeof(ChunkVertex) == 32 && sizeof(WoodRange) == 12 && sizeof(PassConstants) == 104);

}  // namespace forestlod::broadleaf
