// One thread a cell of one level of a depth pyramid. Reads the level before it, or for level 0 the depth target and any marks.
#include "shaders/common/frame.glsl"
#include "shaders/common/traversal/data.glsl"
#include "shaders/common/traversal/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants {
  uvec4 finer;  // Columns, rows and the first cell.
  uvec4 own;    // The same, then the level.
};
layout(std430, binding = 11) buffer Pyramid {
  PyramidHeader pyramid;
  float cells[];
};

#if SAMPLES > 1
layout(binding = 5) uniform sampler2DMS depth_target;
#else
layout(binding = 5) uniform sampler2D depth_target;
#endif

float farthest_at(uvec2 place) {
  place = min(place, finer.xy - 1u);
  if (own.w > 0u) return cells[finer.z + place.y * finer.x + place.x];
  float farthest = 1.0;
  for (int index = 0; index < SAMPLES; ++index) {
    float depth = texelFetch(depth_target, ivec2(place), index).x;
#ifdef COMPUTE_RASTER
    depth = max(depth, depth_of_mark(marks[cell_of(ivec2(place), index, finer.x)].y));
#endif
    farthest = min(farthest, depth);
  }
  return farthest;
}

void main() {
  uvec2 cell = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(cell, own.xy))) return;
  if (cell == uvec2(0u)) {
    pyramid.levels[own.w] = own;
    if (own.w == 0u) {
      pyramid.clip_from_world = frame.clip_from_world;
      pyramid.size_px = vec2(finer.xy);
    }
  }
  cells[own.z + cell.y * own.x + cell.x] = min(min(farthest_at(2u * cell), farthest_at(2u * cell + uvec2(1u, 0u))),
                                               min(farthest_at(2u * cell + uvec2(0u, 1u)), farthest_at(2u * cell + 1u)));
}
