// LIT writes colour. To a SURVEY a body is neither tree nor shade.
#include "shaders/common/canopy_map.glsl"
#include "shaders/common/shadows.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec3 albedo;
#ifndef CASCADE
layout(location = 0) out vec4 target;
#endif

void main() {
#if defined(SURVEY)
  target = vec4(0.0);
#elif defined(LIT)
  vec3 outward = normalize(normal);
  Visibility visible = Visibility(sun_on_ground(position, outward), sky_share_at(position));
  target = vec4(shade_body(frame.light, position, outward, albedo, visible, frame.eye), 1.0);
#endif
}
