// A quad of the LOD forest. With ONE_LEAF it is a single leaf's.
#pragma once
#include "shaders/broadleaf/buffers.glsl"

struct QuadLeaf {
  Node node;
  uint cell;
#ifdef ONE_LEAF
  PlacedLeaf leaf;
  BaseLeaf base;
#endif
};

QuadLeaf load_quad(uint stand, uint index) {
#ifdef ONE_LEAF
  uint base_index;
  PlacedLeaf leaf = load_leaf(stand, index, base_index);
  BaseLeaf base = bases[stands[stand].first_base + base_index];
  Node node = Node(on_tree(leaf, base.centre), base.radius * abs(leaf.scale), rotate(leaf.rotation, base.tangent) * leaf.scale,
                   rotate(leaf.rotation, base.binormal) * leaf.scale, 0u, 0u, 0u, leaf.joint);
  return QuadLeaf(node, stands[stand].node_count + base_index, leaf, base);
#else
  return QuadLeaf(unpack_node(Nodes(stands[stand].nodes).at[index], stands[stand].grid_corner, stands[stand].grid_step), index);
#endif
}

// How far a merged quad follows its leaves beyond its joint's push, and how much its sphere grows.
vec4 following(Tree tree, uint index) {
#if defined(PUSHED) && !defined(ONE_LEAF)
  return push_extra(tree, index);
#else
  return vec4(0.0);
#endif
}

// Both start at corner 0, which gives them their flat values.
uvec3 quad_triangle(uint index) { return index == 0u ? uvec3(0u, 1u, 3u) : uvec3(0u, 3u, 2u); }
