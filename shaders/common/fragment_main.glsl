// Follows a technique's `Surface surface()`, which may discard and may set gl_FragDepth.
// LIT writes colour. SURVEY writes leaf share, tree and level. Neither writes depth alone. COUNT adds to any of them.
#include "shaders/common/canopy_map.glsl"
#include "shaders/common/dither.glsl"
#include "shaders/common/fragment_counts.glsl"
#include "shaders/common/shadows.glsl"

#if defined(LIT) || defined(SURVEY)
layout(location = 0) out vec4 target;
#endif

void shade() {
  Surface found = surface();
#ifdef ALPHA_TO_COVERAGE
  gl_SampleMask[0] = covered_samples;
#endif
#if defined(LIT)
  Visibility visible = Visibility(sun_on_tree(found.position), sky_share_at(found.position));
  target = vec4(shade_tree(frame.light, found, visible, frame.eye), 1.0);
#elif defined(SURVEY)
  target = vec4(found.leaf_share, 1.0, found.level / 255.0, 0.0);
#endif
}

void main() {
#ifdef RESOLVES_MARKS
  // A software driver runs on after a discard, but skips a branch that no pixel takes.
  if (is_own()) shade();
  else discard;
#else
  // A side effect moves the depth test after the shader, so hidden fragments are counted too.
  count_fragments(ivec2(gl_FragCoord.xy), 1u);
  shade();
#endif
}
