// This instance's row of the table in vertex buffer 1.
#pragma once
#include "shaders/common/tree.glsl"

layout(location = 5) in uvec4 row_placement;
layout(location = 6) in uvec4 row_facing;
layout(location = 7) in uvec4 row_tint;

Tree instance_tree() {
  vec4 placement = uintBitsToFloat(row_placement);
  vec4 facing = uintBitsToFloat(row_facing);
  return Tree(placement.xyz, placement.w, facing.xy, facing.z, facing.w, uintBitsToFloat(row_tint.xyz), row_tint.w);
}
