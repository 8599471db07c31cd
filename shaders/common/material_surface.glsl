// `surface()` for a source material. LEAF and CUTOUT describe it; FADES dithers it.
#include "shaders/common/dither.glsl"
#include "shaders/common/material_shading.glsl"

layout(location = 0) in MaterialPoint point;

Surface surface() {
  vec2 uv = vec2(point.position_u.w, point.normal_v.w);
  MaterialSample found;
  // Derivatives are undefined once a neighbour has been discarded.
  found.position = AT_COVERED(point.position_u.xyz);
  found.steps = mat2x3(dFdx(point.position_u.xyz), dFdy(point.position_u.xyz));
  found.texel = texture_at_covered(albedo_map, uv);
#ifdef MAPS_NORMAL
  found.uv_steps = mat2(dFdx(uv), dFdy(uv));
  found.tilt = texture_at_covered(normal_map, uv);
#endif
#ifdef CUTOUT
  if (!passes_cutout(found.texel.a)) discard;
#endif
#ifdef FADES
  // Interpolation may leave a whole tree's fade just under 1; the rounding also keeps two halves complementary.
  if (!passes_fade(round(point.outward_fade.w * 1024.0) / 1024.0)) discard;
#endif
  return material_surface(point, found);
}
