// Reads a baked Atlas: albedo and opacity at binding 3, normal and leaf share at binding 4.
#pragma once

layout(binding = 3) uniform sampler2D albedo_atlas;
layout(binding = 4) uniform sampler2D normal_atlas;

// The mip for a pixel, from coordinates in texels. A slanted quad takes the mean of its two axes, to stay sharp.
float atlas_lod(vec2 texel) {
  vec2 dx = dFdx(texel);
  vec2 dy = dFdy(texel);
  return 0.5 * log2(max(abs(dx.x * dy.y - dx.y * dy.x), 1.0));
}

// Texture coordinates and mip for `texel`, counted from the corner of `cell` (corner and size, in texels).
// The filter stays inside the cell at every mip, so cells need no gutters and keep their mean opacity.
vec3 atlas_tap(vec4 cell, vec2 texel, float lod) {
  float mip = min(floor(lod + 0.5), log2(min(cell.z, cell.w)) + 0.001);
  vec2 margin = vec2(0.5 * exp2(floor(mip)));
  return vec3((cell.xy + clamp(texel, margin, cell.zw - margin)) / vec2(textureSize(albedo_atlas, 0)), floor(mip));
}

vec3 decode_normal(vec3 stored) { return stored * (255.0 / 127.0) - 1.0; }
