// What every pass reads.
#pragma once
#include "shaders/common/traversal/cluster_data.glsl"
#include "shaders/broadleaf/data.glsl"
#include "shaders/common/pushes.glsl"
#include "shaders/common/traversal/queues.glsl"

layout(std430, binding = 14) readonly buffer Stands { StandRow stands[]; };
layout(std430, binding = 21) readonly buffer Leaves { PackedLeaf leaves[]; };
layout(std430, binding = 22) readonly buffer Styles { LeafStyle styles[]; };
layout(std430, binding = 23) readonly buffer Bases { BaseLeaf bases[]; };
layout(std430, binding = 24) readonly buffer Chunks { Chunk chunks[]; };
#ifdef PUSHED
// One for each leaf. Read through an address, it would crash lavapipe in a loop that no thread is left in.
layout(std430, binding = 25) readonly buffer Hinges { uint hinges[]; };
#endif
ADDRESSED(Nodes, PackedNode, 4);

// `base` counts among the stand's own.
PlacedLeaf load_leaf(uint stand, uint index, out uint base) {
  PackedLeaf stored = leaves[stands[stand].first_leaf + index];
  LeafStyle style = styles[stands[stand].first_style + style_of(stored)];
  base = style.base;
  PlacedLeaf leaf = unpack_leaf(stored, style, stands[stand].grid_corner, stands[stand].grid_step, stands[stand].least_scale, stands[stand].scale_octaves);
#ifdef PUSHED
  leaf.joint = hinges[stands[stand].first_leaf + index];
#endif
  return leaf;
}

// Holds all that `sphere` held at rest, wherever in the tree it is.
vec4 with_any_push(Tree tree, vec4 sphere) {
#ifdef PUSHED
  sphere.w += push_reach_m(tree);
#endif
  return sphere;
}

vec3 on_tree(PlacedLeaf leaf, vec3 point) { return leaf.position + rotate(leaf.rotation, point) * leaf.scale; }

// The share of the pixels that a level keeps from the next finer one, at `excess` times the size where it ends.
float share_kept(uint stand, float excess) {
  return round(clamp(0.5 - log2(excess) / max(stands[stand].fade_octaves, 1e-6), 0.0, 1.0) * 1024.0) / 1024.0;
}
