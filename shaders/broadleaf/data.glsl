// Shared by GLSL and C++. The LOD forest as the GPU reads it.
#pragma once

// A merged quad, whose atlas cell has its own index. Its centre is three 16-bit steps of the tree's grid, and the rest
// of its shape is half floats.
struct PackedNode {
  uint centre_xy;
  uint centre_z_radius;  // The radius holds the quad and all that it stands for.
  uint tangent_xy;
  uint tangent_z_binormal_x;
  uint binormal_yz;
  uint first_child;  // A node, or at height 1 a leaf.
  uint children_height_joint;  // 8, 8 and 16 bits.
};

struct PackedLeaf {
  uint position_xy;  // As a node's centre.
  uint position_z_scale_style;  // 16 bits, 12 of the scale's logarithm, and the style's high 4.
  uint rotation;     // The three smallest parts of a quaternion in 10 bits each, then the place of the largest.
  uint style_joint_order;  // 14, 10 and 8 bits.
};
const uint style_bits = 18u;
const float last_scale_step = 4095.0f;

// What many leaves have in common.
struct LeafStyle {
  uint colour_mirrored;
  uint base;
  uint fold_curl;  // These and the twist are half floats.
  uint twist;
};

// A flat shape, and the quad that stands for it at about one curl. Its atlas cell follows the nodes'.
struct BaseLeaf {
  vec3 centre;
  float radius;
  vec3 tangent;
  uint first_chunk;
  vec3 binormal;
  uint chunk_count;
  vec3 stalk;
  float bulge;  // The farthest that its triangles' edges lie from its smooth outline and its curl.
};

// Few enough of a shape's triangles for one patch.
struct Chunk {
  uint first_vertex;
  uint first_triangle;
  uint vertices_triangles;  // Two 16-bit counts.
  uint material;
};

struct ChunkVertex {
  vec3 position;
  uint normal;
  vec2 uv;
  uint colour;
  uint outline;  // The outline's direction, or zero inside the leaf and at a sharp corner.
};

// Each height's opacity has a gain at this many elevations, evenly from the horizon to the zenith.
const uint gain_elevations = 5u;
const uint max_gain_heights = 24u;
const float sparse_drop = 0.7f;  // The second that a bake records.
const uint max_subdivision = 8u;

// The queue of trees that the first phase deferred, and the two of wood clusters to be culled.
const uint deferred_trees = 0u;
const uint first_wood_queue = 1u;

// One prototype. Queues come in pairs, one a phase.
struct StandRow {
  vec4 tree_sphere;
  vec3 grid_corner;
  float least_scale;
  vec3 grid_step;
  float scale_octaves;
  uvec2 nodes;
  uvec2 chunk_vertices;
  uvec2 chunk_triangles;
  uvec2 wood_spheres;
  uint first_leaf;
  uint first_style;
  uint first_base;
  uint first_chunk;
  uint node_count;
  uint root_count;
  uint root_height;
  uint cell_texels;
  uint first_walk_queue;  // By height. On the vertex path all stands share them.
  uint first_quad_queue;  // By height, for the vertex path.
  uint first_leaf_queue;  // By material: whole chunks, then subdivided ones.
  uint wood_level_count;
  float threshold_px;
  float fade_octaves;
  float wood_error_px;
  uint unused;
  WoodRange wood_levels[max_wood_levels];
  float gains[max_gain_heights * 2u * gain_elevations];  // For each height: in full leaf, then at `sparse_drop`.
  uint subdivision;
  uint padding[3];
};

// In tree space.
struct Node {
  vec3 centre;
  float radius;
  vec3 tangent;
  vec3 binormal;
  uint first_child;
  uint child_count;
  uint height;
  uint joint;
};

SHARED Node unpack_node(PackedNode stored, vec3 grid_corner, vec3 grid_step) {
  vec2 middle = unpackHalf2x16(stored.tangent_z_binormal_x);
  Node node;
  node.centre = grid_corner + grid_step * vec3(float(stored.centre_xy & 65535u), float(stored.centre_xy >> 16u), float(stored.centre_z_radius & 65535u));
  node.radius = unpackHalf2x16(stored.centre_z_radius).y;
  node.tangent = vec3(unpackHalf2x16(stored.tangent_xy), middle.x);
  node.binormal = vec3(middle.y, unpackHalf2x16(stored.binormal_yz));
  node.first_child = stored.first_child;
  node.child_count = stored.children_height_joint & 255u;
  node.height = (stored.children_height_joint >> 8u) & 255u;
  node.joint = stored.children_height_joint >> 16u;
  return node;
}

// Takes a curled shape to tree space.
struct PlacedLeaf {
  vec3 position;
  float scale;  // Negative for a mirror image.
  vec4 rotation;
  vec3 angles;
  vec3 colour;
  uint joint;
  float order;
};

SHARED uint style_of(PackedLeaf stored) { return (stored.style_joint_order & 16383u) | ((stored.position_z_scale_style >> 28u) << 14u); }

SHARED PlacedLeaf unpack_leaf(PackedLeaf stored, LeafStyle style, vec3 grid_corner, vec3 grid_step, float least_scale, float scale_octaves) {
  PlacedLeaf leaf;
  leaf.position = grid_corner + grid_step * vec3(float(stored.position_xy & 65535u), float(stored.position_xy >> 16u),
                                                 float(stored.position_z_scale_style & 65535u));
  leaf.scale = least_scale * exp2(float((stored.position_z_scale_style >> 16u) & 4095u) * scale_octaves / last_scale_step);
  if (style.colour_mirrored >> 24u != 0u) leaf.scale = -leaf.scale;
  vec3 small = (vec3(float(stored.rotation & 1023u), float((stored.rotation >> 10u) & 1023u), float((stored.rotation >> 20u) & 1023u)) - 511.0f) *
               (0.70710678f / 511.0f);
  float large = sqrt(max(1.0f - dot(small, small), 0.0f));
  uint place = stored.rotation >> 30u;
  leaf.rotation = vec4(place == 0u ? large : small.x, place == 0u ? small.x : place == 1u ? large : small.y,
                       place < 2u ? small.y : place == 2u ? large : small.z, place == 3u ? large : small.z);
  leaf.angles = vec3(unpackHalf2x16(style.fold_curl), unpackHalf2x16(style.twist).x);
  leaf.colour = vec3(unpackUnorm4x8(style.colour_mirrored));
  leaf.joint = (stored.style_joint_order >> 14u) & 1023u;
  leaf.order = (float(stored.style_joint_order >> 24u) + 0.5f) / 256.0f;
  return leaf;
}
