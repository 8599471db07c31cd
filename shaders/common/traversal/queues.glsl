// Reads and fills queues. Only compute and mesh shaders fill them, and define FILLS_QUEUES.
#pragma once
#include "shaders/common/traversal/data.glsl"
#include "shaders/common/tree.glsl"

#ifdef FILLS_QUEUES
#define QUEUE_ACCESS
#else
#define QUEUE_ACCESS readonly
#endif

layout(push_constant) uniform Constants { TraversalPass pass; };
layout(std430, binding = 6) QUEUE_ACCESS buffer Queues { Queue queues[]; };
layout(std430, binding = 7) QUEUE_ACCESS buffer Items { Item items[]; };
layout(std430, binding = 8) readonly buffer Trees { Tree trees[]; };
layout(std430, binding = 9) readonly buffer TreeStands { uint tree_stands[]; };

// A large array, which is read through its address: a bound buffer may be limited to 128 MiB.
// Only for reads that differ between threads. lavapipe makes the others even where no thread is active, and crashes.
#define ADDRESSED(Name, Element, alignment) \
  layout(buffer_reference, std430, buffer_reference_align = alignment) readonly buffer Name { Element at[]; }
ADDRESSED(Words, uint, 4);
ADDRESSED(WordPairs, uvec2, 8);

#define GROUP_INDEX (gl_WorkGroupID.y * groups_per_row + gl_WorkGroupID.x)

uint source_length() {
  return pass.source == all_trees ? pass.tree_count : min(queues[pass.source].item_count, queues[pass.source].item_capacity);
}

Item source_item(uint place) {
  return pass.source == all_trees ? Item(place, 0u, 0.0, 0u) : items[queues[pass.source].first_item + place];
}

#ifdef FILLS_QUEUES
layout(buffer_reference, std430, buffer_reference_align = 4) writeonly buffer Indices { uint at[]; };

// A count stops here, far past any capacity, so that it cannot wrap round to one that seems to fit.
const uint hopeless_count = 1u << 30u;

// Makes room for `count` items, at least one, and returns the first's place.
uint reserve(uint queue, uint count) {
  uint first = atomicAdd(queues[queue].item_count, count);
  if (first >= hopeless_count) atomicMin(queues[queue].item_count, hopeless_count);
  uint per_group = queues[queue].items_per_group;
  uint groups = (min(first + count, queues[queue].item_capacity) + per_group - 1u) / per_group;
  if (groups * per_group >= first + per_group) {
    atomicMax(queues[queue].groups_x, min(groups, groups_per_row));
    atomicMax(queues[queue].groups_y, (groups + groups_per_row - 1u) / groups_per_row);
  }
  return first;
}

void put(uint queue, uint place, Item item) {
  if (place < queues[queue].item_capacity) items[queues[queue].first_item + place] = item;
}

uint append(uint queue, Item item) {
  uint place = reserve(queue, 1u);
  put(queue, place, item);
  return place;
}

// `count` items whose indices follow that of `first`.
void queue_run(uint queue, Item first, uint count) {
  if (count == 0u) return;
  uint place = reserve(queue, count);
  for (uint index = 0u; index < count; ++index) put(queue, place + index, Item(first.tree, first.index + index, first.fade, first.part));
}

// For the vertex path: where one queued patch's triangles go. An index is the patch's place, then its own vertex.
struct IndexRange {
  uvec2 address;
  uint first;
  uint triangles;  // 0 if they do not fit.
  uint first_vertex;
  uint mask;  // 0 if the patch did not fit: the frame will be drawn again, but must not read what is not there.
};

IndexRange reserve_triangles(uint queue, uint place, uint vertex_bits, uint triangles) {
  uint first = atomicAdd(queues[queue].index_count, 3u * triangles);
  if (first >= hopeless_count) atomicMin(queues[queue].index_count, hopeless_count);
  bool fits = first + 3u * triangles <= queues[queue].index_capacity;
  if (fits) atomicMax(queues[queue].drawn_indices, first + 3u * triangles);
  return IndexRange(queues[queue].index_address, first, fits ? triangles : 0u, place << vertex_bits,
                    place < queues[queue].item_capacity ? 0xffffffffu : 0u);
}

void put_triangle(IndexRange range, uint triangle, uvec3 corners) {
  Indices indices = Indices(range.address);
  for (uint corner = 0u; corner < 3u; ++corner) {
    indices.at[range.first + 3u * triangle + corner] = (range.first_vertex + corners[corner]) & range.mask;
  }
}
#endif

// Three bytes of a word.
uvec3 unpack_triangle(uint word) { return (uvec3(word) >> uvec3(0u, 8u, 16u)) & 255u; }
