// With SAMPLES, a triangle may cover some samples of a pixel and miss its centre. What is interpolated there lies outside
// the triangle, where a leaf's texture is clear, so crowns would thin. GLSL's `centroid` would spoil the derivatives.
#pragma once
#include "shaders/common/sample_pattern.glsl"

#ifdef SAMPLES
// The centre if all samples are covered, and else the first that is. Their mean would favour a leaf's solid middle.
vec2 covered_point() {
  vec4 first = vec4(equal(ivec4(findLSB(gl_SampleMaskIn[0])), ivec4(0, 1, 2, 3)));
  return gl_SampleMaskIn[0] == 15 ? vec2(0.0) : vec2(dot(first, sample_x), dot(first, sample_y));
}

// An interpolated value, moved to that point. It takes derivatives.
#define AT_COVERED(value) (value + dFdx(value) * covered_point().x + dFdy(value) * covered_point().y)

vec4 texture_at_covered(sampler2D map, vec2 uv) { return textureGrad(map, AT_COVERED(uv), dFdx(uv), dFdy(uv)); }
#else
#define AT_COVERED(value) (value)

vec4 texture_at_covered(sampler2D map, vec2 uv) { return texture(map, uv); }
#endif
