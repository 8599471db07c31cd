// One thread a cluster of one tree's wood. Culls it, or queues it to be drawn.
#include "shaders/broadleaf/buffers.glsl"
#include "shaders/common/traversal/clusters.glsl"
#include "shaders/common/traversal/culling.glsl"

layout(local_size_x = group_size) in;
ADDRESSED(Spheres, vec4, 16);

void main() {
  uint place = GROUP_INDEX * group_size + gl_LocalInvocationIndex;
  if (place >= source_length()) return;
  Item item = source_item(place);
  uint stand = tree_stands[item.tree];
  vec4 sphere = Spheres(stands[stand].wood_spheres).at[item.index];
  if (survives_culling(item, trees[item.tree], stand, with_any_push(trees[item.tree], sphere), first_wood_queue + 1u)) queue_cluster(item, stand, false);
}
