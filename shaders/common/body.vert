// Reads the bodies' mesh, and where each limb is; feeds body.frag.
#include "shaders/common/frame.glsl"
#include "shaders/common/quaternion.glsl"
#include "shaders/common/vertex_inputs.glsl"

struct Limb {
  vec4 turn;
  vec4 shift;
};

layout(std430, binding = 6) readonly buffer Limbs { Limb limbs[]; };
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out vec3 albedo;

void main() {
  Limb limb = limbs[vertex_joint];
  position = rotate(limb.turn, vertex_position) + limb.shift.xyz;
  normal = rotate(limb.turn, vertex_normal.xyz);
  albedo = vertex_colour.rgb;
  gl_Position = frame.clip_from_world * vec4(position, 1.0);
}
