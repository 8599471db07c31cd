// Every position on the GPU reaches the world through here. With WIND it reads the prototype's pose, and with
// PUSHED the tree's own, for which `joint` may be a leaf's hinge.
#pragma once
#include "shaders/common/crown.glsl"
#include "shaders/common/frame.glsl"
#include "shaders/common/pushes.glsl"

#ifdef WIND
// OpenGL promises only eight storage bindings.
#ifdef VULKAN
#define POSE_BINDING 16
#else
#define POSE_BINDING 7
#endif
layout(std430, binding = POSE_BINDING) readonly buffer PoseBlock { Bend bends[]; };
#endif

vec3 deform(Tree tree, uint joint, vec3 position) {
#ifdef PUSHED
  vec3 pushed_by = pushed_point(tree, joint, position) - position;
  joint &= 65535u;
#endif
#ifdef WIND
  position = swayed(gust_on(frame.wind, crown, tree), crown, bends[joint], position);
#endif
#ifdef PUSHED
  position += pushed_by;
#endif
  return to_world(tree, position);
}

// A clip position for vertices that are not drawn.
const vec4 nowhere = vec4(0.0, 0.0, -1.0, 1.0);

bool is_bare(Tree tree) {
#ifdef SEASONS
  return season_of(frame.season, crown, tree.random).drop >= 1.0;
#else
  return false;
#endif
}

// Over its summer length; 0 once it has fallen.
float leaf_size_on(Tree tree, float order) {
#ifdef SEASONS
  return leaf_size(season_of(frame.season, crown, tree.random), order);
#else
  return 1.0;
#endif
}

// What to add to a point of a leaf before `deform`.
vec3 flutter_on(Tree tree, vec3 stalk, vec3 from_stalk, vec3 normal) {
#ifdef WIND
  return flutter(gust_on(frame.wind, crown, tree), stalk, from_stalk, normal);
#else
  return vec3(0.0);
#endif
}
