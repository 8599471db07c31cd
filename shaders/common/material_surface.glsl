// `surface()` for a source material, whose albedo is at binding 3. LEAF and CUTOUT describe it; FADES dithers it.
// With HAS_NORMAL_MAP that is at binding 4.
#include "shaders/common/dither.glsl"
#include "shaders/common/material_point.glsl"
#include "shaders/common/normal_map.glsl"
#include "shaders/common/translucency_map.glsl"

layout(location = 0) in MaterialPoint point;
layout(binding = 3) uniform sampler2D albedo_map;
#if defined(NORMAL_MAPS) && defined(HAS_NORMAL_MAP)
#define MAPS_NORMAL
layout(binding = 4) uniform sampler2D normal_map;
#endif

// A tube of few sides shows smooth normals that point behind its outline, and shading would light them from the far side.
vec3 kept_in_front(vec3 normal, vec3 face, vec3 to_eye) {
  if (dot(normal, face) * dot(face, to_eye) < 0.0) normal = -normal;
  return normal + to_eye * max(0.01 - dot(normal, to_eye), 0.0);
}

Surface surface() {
  vec3 position = AT_COVERED(point.position_u.xyz);
  vec2 uv = vec2(point.position_u.w, point.normal_v.w);
  // Derivatives are undefined once a neighbour has been discarded.
  mat2x3 steps = mat2x3(dFdx(point.position_u.xyz), dFdy(point.position_u.xyz));
  vec4 texel = texture_at_covered(albedo_map, uv);
#ifdef MAPS_NORMAL
  mat2 uv_steps = mat2(dFdx(uv), dFdy(uv));
  vec4 tilt = texture_at_covered(normal_map, uv);
#endif
#ifdef CUTOUT
  if (!passes_cutout(texel.a)) discard;
#endif
#ifdef FADES
  // Interpolation may leave a whole tree's fade just under 1; the rounding also keeps two halves complementary.
  if (!passes_fade(round(point.outward_fade.w * 1024.0) / 1024.0)) discard;
#endif
#ifdef LEAF
  const float leaf_share = 1.0;
#else
  const float leaf_share = 0.0;
#endif
  vec3 normal = point.normal_v.xyz * inversesqrt(max(dot(point.normal_v.xyz, point.normal_v.xyz), 1e-12));
  vec3 to_eye = normalize(frame.eye - position);
  if (leaf_share == 0.0 && point.colour_level.w > 0.5) normal = kept_in_front(normal, cross(steps[0], steps[1]), to_eye);
  float translucency = crown.translucency;
#ifdef MAPS_NORMAL
  normal = mapped_normal(normal, tilt.xyz, steps[0], uv_steps[0], steps[1], uv_steps[1], to_eye);
  translucency = mapped_translucency(tilt.a, translucency);
#endif
  vec3 albedo = texel.rgb * point.colour_level.rgb;
#if defined(LEAF) && defined(SEASONS)
  albedo = turned(albedo, point.turn);
#endif
  return Surface(position, albedo, normal, point.outward_fade.xyz, translucency, leaf_share, point.colour_level.w);
}
