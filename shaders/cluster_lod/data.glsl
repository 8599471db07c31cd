// Shared by GLSL and C++. A cluster hierarchy as the GPU reads it.
#pragma once

// A cluster, a group of clusters that were simplified together, or a bound on some groups.
struct Node {
  vec4 bounds;
  // With `error_m`: for a cluster, of the simplification that made it; for the others, of the one that replaces them.
  vec4 lod_sphere;
  float error_m;
  uint first;        // The first child, or the cluster.
  uint child_count;  // 0 for a cluster.
  uint only_leaves;
};

// Whether an error shows, from `eye` in tree space. It never turns false for a larger error or a sphere that holds this.
SHARED bool error_shows(vec4 lod_sphere, float error_m, vec3 eye, float allowed_rad) {
  return error_m > max(length(vec3(lod_sphere) - eye) - lod_sphere.w, 0.0f) * allowed_rad;
}

// Hysteresis with no state for each tree. Eye i is dragged behind the camera on a leash of `leash_m(i)`, and a tree
// takes the first, from the longest leash down, that is short beside its distance. A small sway moves none of those.
const uint leashed_eyes = 40u;

SHARED float leash_m(uint eye) { return eye == 0u ? 0.0f : 0.01f * exp2(0.5f * float(eye)); }

struct StandRow {
  uvec2 nodes;
  float error_px;
  float hysteresis;
};
