// `surface()` for a quad that shows one cell of an atlas. FADES dithers it.
#include "shaders/common/atlas.glsl"
#include "shaders/common/baked_point.glsl"
#include "shaders/common/crown.glsl"
#include "shaders/common/dither.glsl"
#include "shaders/common/quaternion.glsl"

layout(location = 0) in BakedPoint point;
layout(location = 2) flat in BakedQuad quad;

Surface surface() {
  vec2 texel = vec2(point.position_u.w, point.outward_v.w);
  vec3 tap = atlas_tap(quad.cell, texel, atlas_lod(texel));
  vec4 albedo = textureLod(albedo_atlas, tap.xy, tap.z);
  if (!passes_opacity_test(albedo.a, quad.colour_seed.w)) discard;
#ifdef FADES
  if (!passes_fade(quad.level_fade.y)) discard;
#endif
  vec4 normal = textureLod(normal_atlas, tap.xy, tap.z);
  return Surface(point.position_u.xyz, albedo.rgb * quad.colour_seed.rgb,
                 rotate(quad.world_from_bake, decode_normal(normal.xyz)), point.outward_v.xyz, crown.translucency,
                 normal.a, quad.level_fade.x);
}
