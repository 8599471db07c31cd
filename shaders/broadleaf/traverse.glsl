// The decision at one quad of the LOD forest. With LEAF_LEVEL the quad is a single leaf's.
#pragma once
#include "shaders/broadleaf/buffers.glsl"

layout(std430, binding = 11) readonly buffer Nodes { Node nodes[]; };

// In tree space.
struct QuadLeaf {
  vec3 centre;
  vec3 tangent;
  vec3 binormal;
  float radius;
  uint joint;
  uint cell;
  vec4 tree_from_bake;
  vec3 colour;
  uint first_child;
  uint child_count;
};

QuadLeaf load_quad(uint index) {
#ifdef LEAF_LEVEL
  PackedLeaf leaf = leaves[index];
  BaseQuad base = base_quads[leaf.base];
  vec4 rotation = rotation_of(leaf);
  return QuadLeaf(leaf.position + rotate(rotation, base.centre) * leaf.scale, rotate(rotation, base.tangent) * leaf.scale,
                  rotate(rotation, base.binormal) * leaf.scale, base.radius * leaf.scale, 0u, pass.node_count + leaf.base,
                  rotation, unpackUnorm4x8(leaf.colour).rgb, index, base.chunk_count);
#else
  Node node = nodes[index];
  return QuadLeaf(node.centre, node.tangent, node.binormal, node.radius, node.children_joint >> 8u, index,
                  vec4(0.0, 0.0, 0.0, 1.0), vec3(1.0), node.first_child, node.children_joint & 255u);
#endif
}

// What the next pass gets: a child, or a chunk of this leaf's triangles.
uvec2 child_item(uint tree, QuadLeaf quad, uint child) {
#ifdef LEAF_LEVEL
  return uvec2(tree | (child << tree_bits), quad.first_child);
#else
  return uvec2(tree, quad.first_child + child);
#endif
}

const uint culled = 0u;
const uint drawn = 1u;
const uint refined = 2u;

// Culling follows the view being drawn; the size follows the LOD camera.
uint decide(Tree tree, QuadLeaf quad) {
  vec3 centre = deform(tree, quad.joint, quad.centre);
  if (!sphere_in_frustum(frame.frustum, centre, quad.radius * tree.scale)) return culled;
  vec3 ray = turn_to_tree(tree, centre - pass.lod_eye) / tree.scale;
  // The two edges' angles, each times the distance squared.
  float size = 2.0 * (length(cross(quad.tangent, ray)) + length(cross(quad.binormal, ray)));
  return size < pass.threshold_rad * dot(ray, ray) && length(ray) > quad.radius ? drawn : refined;
}
