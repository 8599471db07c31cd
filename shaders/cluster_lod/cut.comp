// One thread a node of one tree. Culls it. Queues a cluster to be drawn, and of any other node the children in the cut.
#include "shaders/cluster_lod/data.glsl"
#include "shaders/common/traversal/clusters.glsl"
#include "shaders/common/traversal/culling.glsl"

layout(local_size_x = group_size) in;
layout(std430, binding = 14) readonly buffer Stands { StandRow stands[]; };
layout(std430, binding = 15) readonly buffer Eyes { vec4 eyes[leashed_eyes]; };
ADDRESSED(Nodes, Node, 16);

// In tree space. `bounds` holds the tree.
vec3 lod_eye_of(Tree tree, vec4 bounds, float hysteresis) {
  vec3 centre = to_world(tree, bounds.xyz);
  // Any start that is too long gives the same eye.
  uint eye = uint(clamp(2.0 * log2(hysteresis * distance(centre, pass.lod_eye) / leash_m(1u) + 1.0) + 4.0, 0.0, float(leashed_eyes - 1u)));
  while (eye > 0u && leash_m(eye) > hysteresis * (distance(centre, eyes[eye].xyz) - bounds.w * tree.scale)) --eye;
  return turn_to_tree(tree, eyes[eye].xyz - tree.position) / tree.scale;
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
    queue_cluster(item.tree, stand, node.first, 1.0);
    return;
  }

  // A group and the clusters that replace it hold the same error and sphere, and both come through this one test.
  // So exactly one of them is drawn.
  vec3 eye = lod_eye_of(tree, nodes.at[0].bounds, stands[stand].hysteresis);
  float allowed_rad = stands[stand].error_px / pass.focal_px;
  for (uint child = node.first; child < node.first + node.child_count; ++child) {
    bool shows = error_shows(nodes.at[child].lod_sphere, nodes.at[child].error_m, eye, allowed_rad);
    if (shows == (nodes.at[child].child_count > 0u)) append(pass.sink, Item(item.tree, child, 0.0, 0u));
  }
}
