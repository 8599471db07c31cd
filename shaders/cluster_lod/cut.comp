// One thread a node of one tree. Culls it. Queues a cluster to be drawn, and of any other node the children in the cut.
#include "shaders/cluster_lod/buffers.glsl"
#include "shaders/common/traversal/culling.glsl"

layout(local_size_x = group_size) in;

void queue_cluster(uint tree, uint stand, uint index) {
  Cluster cluster = Clusters(stands[stand].clusters).at[index];
  uint queue = stands[stand].first_queue + 2u * cluster.material + pass.phase;
  uint place = append(queue, uvec2(tree, index));
#ifdef WRITES_INDICES
  IndexRange range = reserve_triangles(queue, place, patch_vertex_bits, triangle_count_of(cluster));
  for (uint triangle = 0u; triangle < range.triangles; ++triangle) {
    put_triangle(range, triangle, cluster_triangle(stand, cluster, triangle));
  }
#endif
}

void main() {
  uint place = GROUP_INDEX * group_size + gl_LocalInvocationIndex;
  if (place >= source_length()) return;
  uvec2 item = source_item(place);
  Tree tree = trees[item.x];
  uint stand = tree_stands[item.x];
  Nodes nodes = Nodes(stands[stand].nodes);
  Node node = nodes.at[item.y];
  if (node.only_leaves != 0u && has_lost_its_leaves(tree, stand)) return;
  if (!survives_culling(item, tree, stand, node.bounds)) return;
  if (node.child_count == 0u) {
    queue_cluster(item.x, stand, node.first);
    return;
  }

  // A group and the clusters that replace it hold the same error and sphere, and both come through this one test.
  // So exactly one of them is drawn.
  vec3 eye = turn_to_tree(tree, pass.lod_eye - tree.position) / tree.scale;
  float allowed_rad = stands[stand].error_px / pass.focal_px;
  for (uint child = node.first; child < node.first + node.child_count; ++child) {
    bool shows = error_shows(nodes.at[child].lod_sphere, nodes.at[child].error_m, eye, allowed_rad);
    if (shows == (nodes.at[child].child_count > 0u)) append(pass.sink, uvec2(item.x, child));
  }
}
