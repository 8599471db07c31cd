// The compute rasteriser's marks, one for each sample. The greatest is the nearest, and 0 is none.
// A cascade's is a depth. The camera's has 28 bits of depth, then an item and a part of it.
#pragma once
#include "shaders/common/sample_pattern.glsl"
#include "shaders/common/traversal/data.glsl"

#ifdef CASCADE
#define Mark uint
#elif defined(MARKS)
#define Mark uint64_t
#else
#define Mark uvec2
#endif

#ifdef MARKS
layout(std430, binding = 27) buffer Marks { Mark marks[]; };
#elif defined(RESOLVES_MARKS) || defined(COMPUTE_RASTER)
layout(std430, binding = 27) readonly buffer Marks { Mark marks[]; };
#endif

#ifdef SAMPLES
const int samples = SAMPLES;
#else
const int samples = 1;
#endif

vec2 sample_at(ivec2 pixel, int index) { return vec2(pixel) + 0.5 + (samples > 1 ? vec2(sample_x[index], sample_y[index]) : vec2(0.0)); }

uint cell_of(ivec2 pixel, int index, uint columns) { return (uint(pixel.y) * columns + uint(pixel.x)) * uint(samples) + uint(index); }

const uint low_item_bits = 32u - mark_part_bits;
const uint high_item_bits = mark_item_bits - low_item_bits;

// A depth is at most 1, so its two highest bits are clear. Its two lowest are dropped.
uvec2 words_of_mark(float depth, uint item, uint part) {
  return uvec2((item << mark_part_bits) | part, ((floatBitsToUint(depth) >> 2u) << high_item_bits) | (item >> low_item_bits));
}

float depth_of_mark(uint high) { return uintBitsToFloat((high >> high_item_bits) << 2u); }
uint item_of_mark(uvec2 words) { return (words.x >> mark_part_bits) | ((words.y & ((1u << high_item_bits) - 1u)) << low_item_bits); }
uint part_of_mark(uvec2 words) { return words.x & ((1u << mark_part_bits) - 1u); }
