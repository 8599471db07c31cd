// With COUNT, adds up the fragments of each pixel at binding 1.
#pragma once

#ifdef COUNT
layout(r32ui, binding = 1) uniform uimage2D fragment_counts;

// Only the sum of a cascade's is wanted, so they wrap round a small image.
void count_fragments(ivec2 pixel, uint count) { imageAtomicAdd(fragment_counts, pixel % imageSize(fragment_counts), count); }
#else
void count_fragments(ivec2 pixel, uint count) {}
#endif
