// One triangle over the whole view, infinitely far away.
#include "shaders/common/frame.glsl"

layout(location = 0) out vec3 ray;

void main() {
  vec2 corner = vec2(VERTEX_INDEX & 1, VERTEX_INDEX >> 1) * 4.0 - 1.0;
  ray = (frame.ray_from_clip * vec4(corner, 1.0, 0.0)).xyz;
  gl_Position = vec4(corner, 0.0, 1.0);
}
