// `surface()` for a quad that shows one cell of an atlas. FADES dithers it.
// With ONE_LEAF the quad itself falls and shrinks, as a leaf does.
#include "shaders/common/baked_point.glsl"
#include "shaders/common/atlas_in_season.glsl"
#include "shaders/common/dither.glsl"
#include "shaders/common/quaternion.glsl"

layout(location = 0) in BakedPoint point;
layout(location = 2) flat in BakedQuad quad;

// `gain` multiplies the opacity.
Surface baked_surface(float gain) {
  vec2 texel = vec2(point.position_u.w, point.outward_v.w);
  vec3 tap = atlas_tap(quad.cell, AT_COVERED(texel), atlas_lod(texel));
  vec4 albedo = textureLod(albedo_atlas, tap.xy, tap.z);
  albedo.a *= gain;
  if (!passes_opacity_test(albedo.a, quad.colour_seed.w)) discard;
#ifdef FADES
  if (!passes_fade(quad.level_fade_random_order.y)) discard;
#endif
  vec4 normal = textureLod(normal_atlas, tap.xy, tap.z);
#ifdef SHEDS
  into_season(albedo, normal.a, tap, gain, baked_season(quad.level_fade_random_order.z), quad.colour_seed.rgb);
  if (!passes_opacity_test(albedo.a, quad.colour_seed.w)) discard;
#else
  albedo.rgb *= quad.colour_seed.rgb;
#endif
#if defined(SEASONS) && defined(ONE_LEAF)
  Season season = season_of(frame.season, crown, quad.level_fade_random_order.z);
  albedo.rgb = turned(albedo.rgb * spring_tint(season, crown),
                      leaf_turn(season, crown, turn_order(quad.level_fade_random_order.w)));
#endif
  return Surface(point.position_u.xyz, albedo.rgb, rotate(quad.world_from_bake, decode_normal(normal.xyz)),
                 point.outward_v.xyz, crown.translucency, normal.a, quad.level_fade_random_order.x);
}

#ifndef OWN_SURFACE
Surface surface() { return baked_surface(1.0); }
#endif
