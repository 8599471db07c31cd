// One thread a tree. Culls it; queues its roots, and the clusters of the one or two wood levels that its distance allows.
#include "shaders/broadleaf/buffers.glsl"
#include "shaders/common/traversal/culling.glsl"
#include "shaders/common/traversal/lod_eye.glsl"

layout(local_size_x = group_size) in;

void queue_wood(uint tree, WoodRange range, float fade) {
  queue_run(first_wood_queue + pass.phase, Item(tree, range.first_cluster, fade, 0u), range.cluster_count);
}

void main() {
  uint place = GROUP_INDEX * group_size + gl_LocalInvocationIndex;
  if (place >= source_length()) return;
  Item item = source_item(place);
  Tree tree = trees[item.tree];
  uint stand = tree_stands[item.tree];
  vec4 sphere = stands[stand].tree_sphere;
  if (!survives_culling(item, tree, stand, with_any_push(tree, sphere), deferred_trees)) return;
  item.part = choose_eye(tree, sphere);
  if (!has_lost_its_leaves(tree, stand)) {
    queue_run(stands[stand].first_walk_queue + 2u * stands[stand].root_height + pass.phase, item, stands[stand].root_count);
  }

  float allowed_m = max(distance(sphere.xyz, lod_eye_of(tree, item.part)) - 0.5 * sphere.w, 0.0) * stands[stand].wood_error_px / pass.focal_px;
  uint level = stands[stand].wood_level_count - 1u;
  float kept = 0.0;
  for (; level > 0u; --level) {
    kept = share_kept(stand, stands[stand].wood_levels[level].error_m / max(allowed_m, 1e-12));
    if (kept > 0.0) break;
  }
  if (level == 0u) kept = 1.0;
  queue_wood(item.tree, stands[stand].wood_levels[level], kept);
  if (kept < 1.0) queue_wood(item.tree, stands[stand].wood_levels[level - 1u], -kept);
}
