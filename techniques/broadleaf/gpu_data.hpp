#pragma once

#include <glm/packing.hpp>

#include "core/vk/traversal_data.hpp"

namespace forestlod::broadleaf {

using glm::dot, glm::exp2, glm::max, glm::sqrt, glm::unpackHalf2x16, glm::unpackUnorm4x8;
using glm::uint, glm::uvec2, glm::vec2, glm::vec3, glm::vec4;
using glsl::max_wood_levels, glsl::WoodRange;

#include "shaders/broadleaf/data.glsl"

static_assert(sizeof(PackedNode) == 28 && sizeof(PackedLeaf) == 16 && sizeof(LeafStyle) == 16 &&
              sizeof(BaseLeaf) == 64);
static_assert(sizeof(Chunk) == 16 && sizeof(ChunkVertex) == 32 && sizeof(StandRow) == 1312);

/// Where the 16-bit coordinates of leaves and nodes lie.
struct Grid {
  glm::vec3 corner{0};
  glm::vec3 step{1};

  static Grid over(const Box& box) { return {box.low, glm::max(box.size(), 1e-6F) / 65535.0F}; }
  glm::uvec3 steps_to(glm::vec3 point) const { return glm::clamp((point - corner) / step + 0.5F, 0.0F, 65535.0F); }
};

}  // namespace forestlod::broadleaf
