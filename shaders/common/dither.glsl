// The two noises that turn a fraction into drawn pixels. They lie on unrelated lattices, so their tests are independent.
// With ALPHA_TO_COVERAGE the tests also narrow `covered_samples`, and pass while any sample is left.
#pragma once
#include "shaders/common/frame.glsl"
#include "shaders/common/samples.glsl"

// What any noise must be a function of. In a cascade it keeps its place in the world as the map moves.
vec2 dither_pixel() {
#ifdef CASCADE
  return mod(floor(gl_FragCoord.xy) + frame.noise_origin, 256.0);
#else
  return floor(gl_FragCoord.xy);
#endif
}

#ifdef ALPHA_TO_COVERAGE
// The shader picks the samples, since a driver's own pattern would make all layers cover the same ones.
int covered_samples = 15;

bool keep_samples(bvec4 kept) {
  covered_samples &= int(dot(vec4(kept), vec4(1.0, 2.0, 4.0, 8.0)));
  return covered_samples != 0;
}
#endif

// Interleaved gradient noise (Jimenez 2014).
float fade_noise() {
  return fract(52.9829189 * fract(dot(dither_pixel(), vec2(0.06711056, 0.00583715))) + 1.618034 * frame.noise_phase);
}

// Two levels of a tree with opposite `fade` draw complementary pixels.
bool passes_fade(float fade) {
  float noise = fade_noise();
  return fade < 0.0 ? noise >= -fade : noise < fade;
}

// True on a share `opacity` of pixels (Wyman and McGuire 2017), on the R2 lattice.
// Layers with different `seed`, from 0 to 1, hide each other as independent ones would.
bool passes_opacity_test(float opacity, float seed) {
  float noise = dot(mod(dither_pixel(), 256.0), vec2(0.75487767, 0.56984029)) + seed + frame.noise_phase;
#ifdef ALPHA_TO_COVERAGE
  return keep_samples(greaterThan(vec4(opacity), fract(noise + vec4(0.0, 0.25, 0.75, 0.5)) * 0.998 + 0.001));
#else
  return opacity > fract(noise) * 0.998 + 0.001;
#endif
}

// The alpha test of a source material. It takes derivatives, so call it before any discard that splits a triangle.
bool passes_cutout(float alpha) {
#ifdef ALPHA_TO_COVERAGE
  // Sharpened to an edge one pixel wide: alpha is carried along its gradient to each sample.
  vec2 from = covered_point();
  vec4 at_samples = alpha + dFdx(alpha) * (sample_x - from.x) + dFdy(alpha) * (sample_y - from.y);
  return keep_samples(bvec4(passes_alpha_test(at_samples.x), passes_alpha_test(at_samples.y),
                            passes_alpha_test(at_samples.z), passes_alpha_test(at_samples.w)));
#else
  return passes_alpha_test(alpha);
#endif
}
