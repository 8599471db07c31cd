#include "shaders/common/frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 target;

void main() {
#ifdef SURVEY
  target = vec4(0.0);
#else
  target = vec4(shade_ground(frame.light, position, normalize(normal), frame.eye), 1.0);
#endif
}
