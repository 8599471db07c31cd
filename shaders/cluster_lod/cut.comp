// One thread a node of one tree. Culls it. Queues a cluster to be drawn, and of any other node the children in the cut.
#include "shaders/cluster_lod/data.glsl"
#include "shaders/common/traversal/clusters.glsl"
#include "shaders/common/traversal/culling.glsl"
#include "shaders/common/traversal/lod_eye.glsl"

layout(local_size_x = group_size) in;
layout(std430, binding = 14) readonly buffer Stands { StandRow stands[]; };
ADDRESSED(Nodes, Node, 16);

// Whether its triangles are quicker to rasterise in compute, which cannot clip them.
bool is_small(Tree tree, uint stand, Node node) {
#ifdef COMPUTE_RASTER
  const float most_px_a_triangle = 128.0;
  float radius_m = node.bounds.w * tree.scale;
  mat4 rows = transpose(frame.clip_from_world);
  float reach_m = radius_m + sway_reach_m(frame.wind, crowns[stand]) * tree.scale;
  float nearest = dot(rows[3], vec4(to_world(tree, node.bounds.xyz), 1.0)) - reach_m * length(rows[3].xyz);
  float across_px = radius_m * length(rows[0].xyz) * float(pass.grid.x) / nearest;
  float triangles = float(triangle_count_of(clusters[cluster_rows[stand].first_cluster + node.first]));
  return nearest > 0.1 && across_px * across_px < most_px_a_triangle * triangles;
#else
  return false;
#endif
}

void main() {
  uint place = GROUP_INDEX * group_size + gl_LocalInvocationIndex;
  if (place >= source_length()) return;
  Item item = source_item(place);
  Tree tree = trees[item.tree];
  uint stand = tree_stands[item.tree];
  Nodes nodes = Nodes(stands[stand].nodes);
  Node node = nodes.at[item.index];
  if (node.only_leaves != 0u && has_lost_its_leaves(tree, stand)) return;
  if (!survives_culling(item, tree, stand, node.bounds, pass.deferred)) return;
  if (node.child_count == 0u) {
    queue_cluster(Item(item.tree, node.first, 1.0, 0u), stand, is_small(tree, stand, node));
    return;
  }

  // A group and the clusters that replace it hold the same error and sphere, and both come through this one test.
  // So exactly one of them is drawn.
  if (item.index == 0u) item.part = choose_eye(tree, node.bounds);
  vec3 eye = lod_eye_of(tree, item.part);
  float allowed_rad = stands[stand].error_px / pass.focal_px;
  for (uint child = node.first; child < node.first + node.child_count; ++child) {
    bool shows = error_shows(nodes.at[child].lod_sphere, nodes.at[child].error_m, eye, allowed_rad);
    if (shows == (nodes.at[child].child_count > 0u)) append(pass.sink, Item(item.tree, child, 0.0, item.part));
  }
}
