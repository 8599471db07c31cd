// Walks some levels of a hierarchy, depth first. The text that includes this defines the three that are declared here.
#include "shaders/common/traversal/culling.glsl"
#include "shaders/common/traversal/lod_eye.glsl"
#include "shaders/leaf_splats/buffers.glsl"

layout(local_size_x = group_size) in;

uint visibility_of_node(vec4 bounds);
// How coarse the splats in `node` may be.
float allowed_m(Node node);
// Queues the node's splats, or else its elements.
void queue_node(Item item, Node node, bool as_splats, float allowed);

float size_of_splat_m(vec3 eye, vec4 bounds) { return max(distance(eye, bounds.xyz) - 0.5 * bounds.w, 0.0) * forest.splat_px / pass.focal_px; }

void walk(Item item, Nodes nodes, uint first, uint end) {
  for (uint index = first; index < end;) {
    Node node = nodes.at[index];
    item.index = index;
    index = node.skip;
    if (item.index != first && (node.counts & starts_a_walk) != 0u) {
      append(pass.sink, item);
    } else if ((node.counts & spans_root) != 0u || survives(item, visibility_of_node(node.bounds), pass.deferred)) {
      float allowed = allowed_m(node);
      bool is_fine = node.size_m <= allowed;
      if (is_fine || index == item.index + 1u) queue_node(item, node, is_fine, allowed);
      else index = item.index + 1u;
    }
  }
}
