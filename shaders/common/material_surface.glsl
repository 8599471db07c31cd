// `surface()` for a source material, whose albedo is at binding 3. LEAF and CUTOUT describe it; FADES dithers it.
#include "shaders/common/dither.glsl"
#include "shaders/common/material_point.glsl"

layout(location = 0) in MaterialPoint point;
layout(binding = 3) uniform sampler2D albedo_map;

Surface surface() {
  vec4 texel = texture(albedo_map, vec2(point.position_u.w, point.normal_v.w));
#ifdef CUTOUT
  if (!passes_alpha_test(texel.a)) discard;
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
  return Surface(point.position_u.xyz, texel.rgb * point.colour_level.rgb, normal, point.outward_fade.xyz,
                 crown.translucency, leaf_share, point.colour_level.w);
}
