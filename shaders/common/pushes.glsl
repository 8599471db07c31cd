// Where bodies have pushed a tree's stems and leaves. With PUSHED it reads the table that push_table.hpp lays out.
#pragma once
#include "shaders/common/quaternion.glsl"

struct Push {
  vec4 turn;
  vec3 shift;
};

const Push no_push = Push(vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0));

#ifdef PUSHED
#ifdef VULKAN
#define PUSHES_BINDING 26
#else
#define PUSHES_BINDING 5
#endif
layout(std430, binding = PUSHES_BINDING) readonly buffer PushBlock { uint pushes[]; };

vec4 pushes_at(uint word) { return uintBitsToFloat(uvec4(pushes[word], pushes[word + 1u], pushes[word + 2u], pushes[word + 3u])); }

// Where its own pose starts, or 0 for a tree at rest.
uint pose_of(Tree tree) {
  uint slot = tree.pose & pushes[0];
  while (pushes[2u * slot + 1u] != 0u && pushes[2u * slot + 1u] != tree.pose) slot = (slot + 1u) & pushes[0];
  return pushes[2u * slot + 2u];
}

// No point of the tree has moved farther.
float push_reach_m(Tree tree) {
  uint pose = pose_of(tree);
  return pose == 0u ? 0.0 : uintBitsToFloat(pushes[pose]);
}

Push push_on(Tree tree, uint hinge) {
  uint pose = pose_of(tree);
  if (pose == 0u) return no_push;
  uint record = pose + 2u + 8u * (hinge & 65535u);
  uint leaves = pushes[record + 7u];
  uint own = hinge >> 16u == 0u || leaves == 0u ? 0u : pushes[leaves + (hinge >> 16u) - 1u];
  if (own != 0u) record = own;
  return Push(pushes_at(record), pushes_at(record + 4u).xyz);
}

// One of the vectors that the technique added to the tree's pose, or 0.
vec4 push_extra(Tree tree, uint index) {
  uint pose = pose_of(tree);
  return pose == 0u ? vec4(0.0) : pushes_at(pushes[pose + 1u] + 4u * index);
}

vec3 pushed_point(Tree tree, uint hinge, vec3 point) {
  Push push = push_on(tree, hinge);
  return rotate(push.turn, point) + push.shift;
}

vec3 pushed_direction(Tree tree, uint hinge, vec3 direction) { return rotate(push_on(tree, hinge).turn, direction); }
#else
#define pushed_direction(tree, hinge, direction) (direction)
#endif
