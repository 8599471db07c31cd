// Shared by GLSL and C++. What a hierarchy that is traversed on the device keeps there.
#pragma once

// Something of one tree. The technique says what the last two mean.
struct Item {
  uint tree;
  uint index;
  float fade;
  uint part;
};

// A list of items that one pass fills and a later one reads.
struct Queue {
  uint groups_x;  // These three are an indirect dispatch or mesh draw.
  uint groups_y;
  uint groups_z;
  uint items_per_group;
  uint item_count;  // It goes on past the capacity, which tells the host how far to grow it.
  uint item_capacity;
  uint first_item;
  uint drawn_indices;  // These five are an indirect indexed draw, for the vertex path.
  uint instances;
  uint first_index;
  uint vertex_offset;
  uint first_instance;
  uint index_count;  // This too goes on past its capacity.
  uint index_capacity;
  uvec2 index_address;
};

// The push constants of every pass.
struct TraversalPass {
  float focal_px;
  float hysteresis;
  uint tree_count;
  uint tests_frustum;
  uint tests_depth;
  uint phase;     // In 0, what the last frame's depth hides is deferred. In 1 it is tested against this frame's.
  uint repeats;   // The lit pass after a pre-pass: the queues are already full.
  uint source;    // These three are queues.
  uint sink;
  uint deferred;
  uint stand;
  uint level;
  uvec2 grid;  // These three are for the compute rasteriser: its columns and rows, a cell's edge, and a cascade's bias.
  uint cell_px;
  float slope_bias;
};

// A mark holds a depth, an item's place among those of all the queues, and a part of that item.
const uint mark_item_bits = 25u;
const uint mark_part_bits = 11u;

// Hysteresis with no state for each tree. Eye i is dragged behind the camera on a leash of `leash_m(i)`, and a tree
// takes its detail from the eye whose leash is the share `hysteresis` of its distance. A small sway does not move that.
const uint leashed_eyes = 40u;

SHARED float leash_m(uint eye) { return eye == 0u ? 0.0f : 0.01f * exp2(0.5f * float(eye)); }

const uint max_pyramid_levels = 16u;

// The farthest depths of a frame, in cells of 2 pixels, then 4 and so on. The cells follow it in its buffer.
struct PyramidHeader {
  mat4 clip_from_world;
  uvec4 levels[max_pyramid_levels];  // Columns, rows and the first cell.
  vec2 size_px;
  vec2 unused;
};

const uint group_size = 32u;
// Vulkan promises 65,535 workgroups an axis, so queues fill rows. Short rows leave few idle groups in the last.
const uint groups_per_row = 64u;
// As a source: every tree, with the rest of its item 0.
const uint all_trees = 0xffffffffu;
// As the source of a resolve: it runs whatever the queues hold.
const uint any_queue = 0xffffffffu;
// The most that a patch, or the patches of one workgroup, may have. Every device with mesh shaders allows as many.
const uint patch_vertices = 256u;
const uint patch_triangles = 128u;
