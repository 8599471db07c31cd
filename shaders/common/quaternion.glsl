// Unit quaternions as (x, y, z, w).
#pragma once
#include "shaders/common/tree.glsl"

vec3 rotate(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// `b` first, then `a`.
vec4 compose(vec4 a, vec4 b) {
  return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// The same turn as `turn_to_world`.
vec4 world_from_tree(Tree tree) {
  vec2 half_yaw = sqrt(max(0.5 + vec2(0.5, -0.5) * tree.facing.x, 0.0));
  return vec4(0.0, tree.facing.y < 0.0 ? -half_yaw.y : half_yaw.y, 0.0, half_yaw.x);
}
