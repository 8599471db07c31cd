// What a source material makes of a point. Its albedo is at binding 3 and, with HAS_NORMAL_MAP, that at binding 4.
#pragma once
#include "shaders/common/material_point.glsl"
#include "shaders/common/normal_map.glsl"
#include "shaders/common/translucency_map.glsl"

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

// The steps are over one pixel to the right, and one down. The last two are read only with MAPS_NORMAL.
struct MaterialSample {
  vec3 position;
  mat2x3 steps;
  vec4 texel;
  mat2 uv_steps;
  vec4 tilt;
};

Surface material_surface(MaterialPoint point, MaterialSample found) {
#ifdef LEAF
  const float leaf_share = 1.0;
#else
  const float leaf_share = 0.0;
#endif
  vec3 normal = point.normal_v.xyz * inversesqrt(max(dot(point.normal_v.xyz, point.normal_v.xyz), 1e-12));
  vec3 to_eye = normalize(frame.eye - found.position);
  if (leaf_share == 0.0 && point.colour_level.w > 0.5) normal = kept_in_front(normal, cross(found.steps[0], found.steps[1]), to_eye);
  float translucency = crown.translucency;
#ifdef MAPS_NORMAL
  normal = mapped_normal(normal, found.tilt.xyz, found.steps[0], found.uv_steps[0], found.steps[1], found.uv_steps[1], to_eye);
  translucency = mapped_translucency(found.tilt.a, translucency);
#endif
  vec3 albedo = found.texel.rgb * point.colour_level.rgb;
#if defined(LEAF) && defined(SEASONS)
  albedo = turned(albedo, point.turn);
#endif
  return Surface(found.position, albedo, normal, point.outward_fade.xyz, translucency, leaf_share, point.colour_level.w);
}
