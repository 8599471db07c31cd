// What every pass reads, and what the queues' items mean.
#pragma once
#include "shaders/common/traversal/cluster_data.glsl"
#include "shaders/common/traversal/crowns.glsl"
#include "shaders/common/traversal/queues.glsl"
#include "shaders/leaf_splats/splat.glsl"
#include "shaders/leaf_splats/data.glsl"

layout(std430, binding = 14) readonly buffer Stands { StandRow stands[]; };
layout(std430, binding = 21) readonly buffer ForestBlock { ForestRow forest; };
layout(std430, binding = 22) readonly buffer Poses { uvec2 poses[]; };
ADDRESSED(Nodes, Node, 16);
ADDRESSED(Splats, PackedSplat, 4);
ADDRESSED(Leaves, PackedLeaf, 4);
ADDRESSED(Bases, BaseLeaf, 16);

// An item that is marked has a node as its index, and in its part its kind, the node's level and its first splat.
// A run has its first leaf, its length, and as its fade the size that a splat may have.
const uint crown_kind = 0u;
const uint wood_kind = 1u;
const uint run_kind = 2u;
const uint forest_kind = 3u;

uint part_of(uint kind, uint level, uint low) { return (kind << 30u) | (level << 25u) | low; }
uint kind_in(uint part) { return part >> 30u; }
uint level_in(uint part) { return (part >> 25u) & 31u; }
uint low_in(uint part) { return part & 0x1ffffffu; }

// As an item's index: all of its tree.
const uint whole_tree = 0xffffffffu;
// The forest's nodes are in the world, as if of this tree.
const Tree unmoved = Tree(vec3(0.0), 1.0, vec2(1.0, 0.0), 0.0, 1.0, vec3(1.0), 0u);

#define THREAD_INDEX (GROUP_INDEX * group_size + gl_LocalInvocationIndex)
