// The eye that a tree's detail is chosen from. It is chosen once for a tree, and handed down in its items.
#pragma once
#include "shaders/common/traversal/queues.glsl"

layout(std430, binding = 15) readonly buffer Eyes { vec4 eyes[leashed_eyes]; };

// How much longer an eye's leash might be, for what lies in `sphere`.
float slack_m(uint eye, vec4 sphere) { return pass.hysteresis * (distance(sphere.xyz, eyes[eye].xyz) - sphere.w) - leash_m(eye); }

// Returns the bits of a place between two eyes, so that detail does not jump as one takes over from the other.
// `bounds` holds the tree, in tree space.
uint choose_eye(Tree tree, vec4 bounds) {
  vec4 sphere = vec4(to_world(tree, bounds.xyz), bounds.w * tree.scale);
  // Any start that is too long gives the same eye.
  float start = 2.0 * log2(pass.hysteresis * distance(sphere.xyz, eyes[0].xyz) / leash_m(1u) + 1.0) + 4.0;
  uint eye = uint(min(start, float(leashed_eyes - 2u)));
  while (eye > 0u && slack_m(eye, sphere) < 0.0) --eye;
  float spare_m = max(slack_m(eye, sphere), 0.0);
  float lacking_m = max(-slack_m(eye + 1u, sphere), 1e-6);
  return floatBitsToUint(float(eye) + spare_m / (spare_m + lacking_m));
}

// In tree space.
vec3 lod_eye_of(Tree tree, uint chosen) {
  float place = uintBitsToFloat(chosen);
  uint eye = min(uint(place), leashed_eyes - 2u);
  vec3 between = eyes[eye].xyz + (eyes[eye + 1u].xyz - eyes[eye].xyz) * (place - float(eye));
  return turn_to_tree(tree, between - tree.position) / tree.scale;
}
