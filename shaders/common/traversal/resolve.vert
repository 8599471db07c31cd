// One triangle over the whole view, or none if both phases of the source are empty.
#include "shaders/common/traversal/queues.glsl"

layout(location = 0) out vec2 place_in_view;

void main() {
  place_in_view = vec2(VERTEX_INDEX & 1, VERTEX_INDEX >> 1) * 2.0;
  uint first = pass.source == any_queue ? 0u : pass.source;
  bool wanted = pass.source == any_queue || queues[first].item_count + queues[first + 1u].item_count > 0u;
  gl_Position = vec4(wanted ? place_in_view * 2.0 - 1.0 : vec2(0.0), 0.0, 1.0);
}
