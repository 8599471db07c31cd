// The prototype's block, and the cut that the last update gave a tree.
#pragma once
#include "shaders/common/tree.glsl"
#include "shaders/stochastic_pruning/rule.glsl"

// As `pack` in techniques/stochastic_pruning/gpu_leaves.cpp fills it.
struct PackedLeaf {
  uvec4 centre_size_rank;
  uvec4 axes_colour;
  uvec4 neighbourhood_normal;
};

layout(std430, binding = 6) readonly buffer PruningBlock {
  PruningRule rule;
  PackedLeaf leaves[];
};

layout(std140, binding = 3) uniform LodBlock {
  vec3 lod_eye;
  float cut_rad;
};

float cut_on(Tree tree) { return max(cut_rad * distance(to_world(tree, rule.centre), lod_eye) / tree.scale, 1e-9); }

bool is_swapped(float cut_m, float swap_step) {
  return swap_step_at(cut_m, rule.first_cut_m, rule.steps_per_octave) >= swap_step;
}
