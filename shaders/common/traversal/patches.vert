// Draws queued patches from the indices that `put_triangle` wrote. patches.mesh says what PATCH_TEXT holds.
#include "shaders/common/traversal/queues.glsl"

#define OUTPUTS(name) name
#define AT(name, slot) name
invariant gl_Position;
#include PATCH_TEXT

void main() {
  uint index = uint(gl_VertexIndex);
  Patch shown = load_patch(items[queues[pass.source].first_item + (index >> patch_vertex_bits)]);
  gl_Position = patch_vertex(shown, index & ((1u << patch_vertex_bits) - 1u), 0u);
}
