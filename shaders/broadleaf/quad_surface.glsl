// `surface()` for a quad of the LOD forest: a baked quad that has a range of the pixels, and with DEPTH_OFFSET a relief.
#define OWN_SURFACE
#include "shaders/common/baked_surface.glsl"

#ifdef DEPTH_OFFSET
layout(location = 6) flat in vec3 depth_axis;
layout(binding = 5) uniform sampler2D depth_atlas;
#endif

Surface surface() {
#if defined(DEPTH_OFFSET) && !defined(CASCADE)
  vec2 texel = vec2(point.position_u.w, point.outward_v.w);
  vec3 tap = atlas_tap(quad.cell, texel, atlas_lod(texel));
  float offset = 2.0 * textureLod(depth_atlas, tap.xy, tap.z).x - 1.0;
  vec4 clip = frame.clip_from_world * vec4(point.position_u.xyz + depth_axis * offset, 1.0);
  // After a pre-pass, another program must come to the very same depth.
  precise float depth = clip.z / max(clip.w, clip.z);
  gl_FragDepth = depth;
#endif
  Surface found = baked_surface(4.0 * fract(quad.level_fade_random_order.x));
  found.level = floor(found.level);
  float least = floor(quad.level_fade_random_order.y / 2048.0);
  float noise = 1024.0 * fade_noise();
  if (noise < least || noise >= quad.level_fade_random_order.y - 2048.0 * least) discard;
  return found;
}
