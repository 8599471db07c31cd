// One thread a node of the forest. Queues those below it that are fine enough to be marked, and else their trees.
#include "shaders/leaf_splats/walk.glsl"

uint visibility_of_node(vec4 bounds) { return visibility_in_world(bounds.xyz, bounds.w + sway_reach_m(frame.wind, forest.loosest) * forest.largest_scale); }

const float least_canopy_exposure = 0.025;

// At a low angle trees hide one another. A size goes with the fourth root of the area that shows.
float allowed_m(Node node) {
  vec3 eye = lod_eye_of(unmoved, choose_eye(unmoved, node.bounds));
  vec4 canopy = unpackSnorm4x8(node.joint);
  float exposure = node.joint == 0u ? 1.0 : clamp(abs(dot(canopy.xyz, normalize(eye - node.bounds.xyz))) / canopy.w, least_canopy_exposure, 1.0);
  return size_of_splat_m(eye, node.bounds) * inversesqrt(sqrt(exposure));
}

void queue_node(Item item, Node node, bool as_splats, float allowed) {
  if (as_splats) {
    append(forest_splat_queue + pass.phase, Item(0u, item.index, 0.0, part_of(forest_kind, level_of(node.counts), node.first_splat)));
    return;
  }
  uint queue = first_tree_step + pass.phase;
  uint count = element_count_of(node.counts);
  uint place = reserve(queue, count);
  for (uint index = 0u; index < count; ++index) put(queue, place + index, Item(Words(forest.trees).at[node.first_element + index], whole_tree, 0.0, 0u));
}

void main() {
  if (THREAD_INDEX >= source_length()) return;
  Item item = source_item(THREAD_INDEX);
  Nodes nodes = Nodes(forest.nodes);
  walk(item, nodes, item.index, nodes.at[item.index].skip);
}
