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

struct StandRow {
  uvec2 nodes;
  float error_px;
  uint unused;
};
