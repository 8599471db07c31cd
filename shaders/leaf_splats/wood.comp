// One thread a cluster of one tree's wood. Culls it, or queues it to be drawn.
#include "shaders/common/traversal/clusters.glsl"
#include "shaders/common/traversal/culling.glsl"
#include "shaders/leaf_splats/buffers.glsl"

layout(local_size_x = group_size) in;
ADDRESSED(Spheres, vec4, 16);

void main() {
  if (THREAD_INDEX >= source_length()) return;
  Item item = source_item(THREAD_INDEX);
  uint stand = tree_stands[item.tree];
  vec4 sphere = Spheres(stands[stand].wood_spheres).at[item.index];
  if (survives_culling(item, trees[item.tree], stand, sphere, wood_queue + 1u)) queue_cluster(item, stand, false);
}
