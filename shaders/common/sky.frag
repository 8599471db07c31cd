#include "shaders/common/frame.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 target;

void main() { target = vec4(shade_sky(frame.light, normalize(ray)), 1.0); }
