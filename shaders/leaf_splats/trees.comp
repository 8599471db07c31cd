// One thread a tree, or a node of one. Queues the nodes that are fine enough to be marked. Where the finest are not, it
// queues runs of leaves, and the clusters of one level of the wood.
#include "shaders/leaf_splats/walk.glsl"

Tree tree;
uint stand;
vec3 eye;
// From 0 to 1: how little the crown hides itself, since it is bare or the eye is inside it.
float openness;
uint wood_end;

uint visibility_of_node(vec4 bounds) { return visibility_of(tree, stand, bounds); }

float allowed_m(Node node) { return size_of_splat_m(eye, node.bounds) * node.size_m / mix(node.size_m, node.open_size_m, openness); }

void queue_node(Item item, Node node, bool as_splats, float allowed) {
  bool is_wood = item.index < wood_end;
  if (as_splats || is_wood) {
    item.part = part_of(is_wood ? wood_kind : crown_kind, level_of(node.counts), node.first_splat);
    append(tree_splat_queue + pass.phase, item);
    return;
  }
  uint leaves = element_count_of(node.counts);
  uint runs = (leaves + leaves_a_run - 1u) / leaves_a_run;
  uint place = reserve(leaf_queue + pass.phase, runs);
  for (uint run = 0u; run < runs; ++run) {
    // A base leaf's sizes are those of one in the open.
    put(leaf_queue + pass.phase, place + run,
        Item(item.tree, node.first_element + run * leaves_a_run, allowed * node.open_size_m / node.size_m,
             part_of(run_kind, 1u, min(leaves - run * leaves_a_run, leaves_a_run))));
  }
}

// Returns false, and does nothing, if the wood's finest splats will do.
bool queue_wood(uint number, vec4 bounds) {
  float allowed = size_of_splat_m(eye, bounds);
  if (mix(stands[stand].wood_size_m, stands[stand].open_wood_size_m, openness) <= allowed) return false;
  uint level = stands[stand].wood_level_count - 1u;
  while (level > 0u && stands[stand].wood_levels[level].error_m * forest.splat_px > allowed * forest.wood_error_px) --level;
  WoodRange range = stands[stand].wood_levels[level];
  queue_run(wood_queue + pass.phase, Item(number, range.first_cluster, 1.0, 0u), range.cluster_count);
  return true;
}

void main() {
  if (THREAD_INDEX >= source_length()) return;
  Item item = source_item(THREAD_INDEX);
  tree = trees[item.tree];
  stand = tree_stands[item.tree];
  vec4 bounds = stands[stand].bounds;
  bool is_whole = item.index == whole_tree;
  if (is_whole) {
    if (!survives_culling(item, tree, stand, bounds, pass.deferred)) return;
    item.part = choose_eye(tree, bounds);
  }
  eye = lod_eye_of(tree, item.part);
  openness = clamp(3.0 - 2.0 * distance(eye, bounds.xyz) / bounds.w, 0.0, 1.0);
  if (frame.season.drop + frame.season.spring > 0.0) openness = max(openness, equivalent_drop(season_of(frame.season, crowns[stand], tree.random)));
  wood_end = stands[stand].wood_end;

  Nodes nodes = Nodes(stands[stand].nodes);
  uvec2 range;
  if (is_whole) range = uvec2(queue_wood(item.tree, bounds) ? wood_end : 0u, has_lost_its_leaves(tree, stand) ? wood_end : stands[stand].crown_end);
  else range = uvec2(item.index, nodes.at[item.index].skip);
  walk(item, nodes, range.x, range.y);
}
