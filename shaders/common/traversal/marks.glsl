// The compute rasteriser: marks the samples in a rectangle, or in a triangle. Positions are in cells of `pass.grid`.
#pragma once
#include "shaders/common/fragment_counts.glsl"
#include "shaders/common/traversal/queues.glsl"
#include "shaders/common/traversal/visibility.glsl"

#ifdef COUNT
layout(std430, binding = 28) buffer ComputedTriangles { uint computed_triangles; };

void count_triangles(uint count) { atomicAdd(computed_triangles, count); }
#else
void count_triangles(uint count) {}
#endif

// As the texels that it stands for.
void count_cell(ivec2 cell) { count_fragments(cell, pass.cell_px * pass.cell_px); }

// What a mark names for the item at `place` in the source.
uint marked_item(uint place) { return queues[pass.source].first_item + place; }

Mark mark_of(float depth, uint item, uint part) {
#ifdef CASCADE
  // What is nearer the sun than the cascade is clamped. A negative zero would beat every depth.
  return floatBitsToUint(clamp(depth, 0.0, 1.0)) & 0x7fffffffu;
#else
  return packUint2x32(words_of_mark(depth, item, part));
#endif
}

void put_mark(ivec2 pixel, int index, Mark mark) { atomicMax(marks[cell_of(pixel, index, pass.grid.x)], mark); }

// The pixels that may have a sample in a box: the first, and one past the last. None if the box is NaN.
ivec4 pixels_in(vec2 low, vec2 high) {
  const float reach = samples > 1 ? 0.375 : 0.0;
  ivec4 box = ivec4(ceil(clamp(vec4(low - reach, high + reach) - 0.5, vec4(0.0), vec4(pass.grid.xyxy))));
  return low.x <= high.x && low.y <= high.y && box.x < box.z ? box : ivec4(0);
}

// Threads run in step, so one loop over all the pixels wastes less than a loop in a loop.
#define FOR_PIXELS(pixel, box) \
  for (ivec2 pixel = box.xy; pixel.y < box.w; pixel = pixel.x + 1 < box.z ? ivec2(pixel.x + 1, pixel.y) : ivec2(box.x, pixel.y + 1))

void mark_rectangle(vec2 low, vec2 high, Mark mark) {
  ivec4 box = pixels_in(low, high);
  FOR_PIXELS(pixel, box) {
    bool covers = false;
    for (int index = 0; index < samples; ++index) {
      vec2 at = sample_at(pixel, index);
      if (samples > 1 && (any(lessThan(at, low)) || any(greaterThanEqual(at, high)))) continue;
      put_mark(pixel, index, mark);
      covers = true;
    }
    if (covers) count_cell(pixel);
  }
}
