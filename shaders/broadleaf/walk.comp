// The vertex path: one thread a quad of one height, of any stand. Queues it, with its indices, if it is drawn.
#include "shaders/broadleaf/walk.glsl"

layout(local_size_x = group_size) in;

void main() {
  uint place = GROUP_INDEX * group_size + gl_LocalInvocationIndex;
  if (place >= source_length()) return;
  Item item = source_item(place);
  uint stand = tree_stands[item.tree];
  QuadLeaf quad = load_quad(stand, item.index);
  if (!walk(item, stand, quad)) return;
  uint queue = stands[stand].first_quad_queue + 2u * quad.node.height + pass.phase;
  IndexRange range = reserve_triangles(queue, append(queue, item), 2u, 2u);
  for (uint index = 0u; index < range.triangles; ++index) put_triangle(range, index, quad_triangle(index));
}
