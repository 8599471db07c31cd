// Shared by GLSL and C++. The hierarchies as the GPU reads them: one over the trees, two in each prototype, and a chain for
// each base leaf.
#pragma once

// Some elements and the splats that stand for them. Nodes are in depth-first order, so its first child follows it.
struct Node {
  vec4 bounds;
  float size_m;       // How coarse its splats look, if they are as hidden as in summer,
  float open_size_m;  // and if nothing hides them.
  uint gains;         // Two halves that multiply their areas, so that its level covers what the source does: in summer, and at `sparse_drop`.
  uint skip;          // The first node that is not below it.
  uint first_splat;
  uint first_element;
  uint counts;  // A byte each: its splats, the elements that follow it if it has no children, its level, and its flags.
  uint joint;  // In the forest: its canopy's normal, and the sine under which the canopy hides itself, as four snorm8; or 0.
};

const float sparse_drop = 0.75f;

SHARED float gain_of(Node node, float drop) {
  vec2 gains = unpackHalf2x16(node.gains);
  return gains.x + (gains.y - gains.x) * min(drop / sparse_drop, 1.0f);
}

// Its bounds are its root's, which have been tested.
const uint spans_root = 1u << 24u;
// A thread walks a few levels, and leaves this node to the next pass.
const uint starts_a_walk = 1u << 25u;

SHARED uint splat_count_of(uint counts) { return counts & 255u; }
SHARED uint element_count_of(uint counts) { return (counts >> 8u) & 255u; }
SHARED uint level_of(uint counts) { return (counts >> 16u) & 255u; }

struct PackedLeaf {
  uint xy;            // 16 bits an axis.
  uint z_joint;
  uint rotation;      // Modified Rodrigues parameters, in 11, 11 and 10 bits.
  uint colour_order;
  uint base_scale;    // 22 bits, and 10 for the scale's logarithm.
};

struct BaseLeaf {
  vec4 grid;  // Of its clusters.
  vec3 normal;
  uint first_node;
  uint first_splat;
  uint first_cluster;
  uint cluster_count;
  uint end_node;
};

struct LeafRange {
  vec3 corner;
  float least_scale;
  vec3 step;
  float scale_octaves;
};

struct PlacedLeaf {
  vec3 position;
  float scale;
  vec4 rotation;
  uint base;
  uint joint;
};

SHARED PlacedLeaf unpack_leaf(PackedLeaf leaf, LeafRange range) {
  vec3 p = vec3(field_of(leaf.rotation, 0u, 2047u) / 1023.0f, field_of(leaf.rotation, 11u, 2047u) / 1023.0f, field_of(leaf.rotation, 22u, 1023u) / 511.0f) - 1.0f;
  PlacedLeaf placed;
  placed.position = range.corner + range.step * vec3(field_of(leaf.xy, 0u, 65535u), field_of(leaf.xy, 16u, 65535u), field_of(leaf.z_joint, 0u, 65535u));
  placed.scale = range.least_scale * exp2(range.scale_octaves * field_of(leaf.base_scale, 22u, 1023u) / 1023.0f);
  placed.rotation = vec4(2.0f * p, 1.0f - dot(p, p)) / (1.0f + dot(p, p));
  placed.base = leaf.base_scale & 0x3fffffu;
  placed.joint = leaf.z_joint >> 16u;
  return placed;
}

SHARED float order_of(PackedLeaf leaf) { return (field_of(leaf.colour_order, 24u, 255u) + 0.5f) / 256.0f; }

// A whole prototype from afar, for the splats that stand for several trees.
struct FarLook {
  PackedSplat leaves;
  PackedSplat wood;
  float leaf_m2;  // What shows of each in summer,
  float wood_m2;
  float bare_wood_m2;  // and of the wood in winter.
  uint unused[3];
};

// Merged trees are neighbours in the forest's list. They take their look from some of the first 2,047.
const uint tree_place_bits = 21u;

SHARED uint look_of_trees(uint first, uint count) { return first | (min(count, 2047u) << tree_place_bits); }

struct StandRow {
  vec4 bounds;
  LeafRange leaf_range;
  FarLook far;
  uvec2 nodes;  // The wood's, the crown's, then the base leaves'.
  uvec2 splats;
  uvec2 leaves;
  uvec2 bases;
  uvec2 wood_spheres;
  uint wood_end;
  uint crown_end;
  float wood_size_m;  // Of its finest splats, as in a Node.
  float open_wood_size_m;
  uint wood_level_count;
  uint unused;
  WoodRange wood_levels[max_wood_levels];
};

struct ForestRow {
  Crown loosest;  // No prototype sways farther.
  uvec2 nodes;
  uvec2 splats;
  uvec2 trees;  // Their numbers, in the order of the nodes' elements.
  float largest_scale;
  float splat_px;
  float wood_error_px;
  uint unused[3];
};

// Queues, two each.
const uint forest_splat_queue = 0u;
const uint tree_splat_queue = 2u;
const uint leaf_queue = 4u;
const uint wood_queue = 6u;
const uint first_tree_step = 8u;

// A mark's part is a leaf of a run, and one of the splats of its base.
const uint leaves_a_run = 8u;
const uint base_splat_bits = 8u;
