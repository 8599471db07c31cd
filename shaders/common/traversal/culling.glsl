// Tests a sphere against the view's frustum and a depth pyramid.
#pragma once
#include "shaders/common/frame.glsl"
#include "shaders/common/traversal/crowns.glsl"
#include "shaders/common/traversal/queues.glsl"

layout(std430, binding = 11) readonly buffer Pyramid {
  PyramidHeader pyramid;
  float pyramid_cells[];
};

// The least and greatest of `row` over `depth_row` on a sphere, where two planes through the eye touch it.
vec2 clip_extent(vec4 row, vec4 depth_row, vec3 centre, float radius, float depth_m) {
  float along = dot(row, vec4(centre, 1.0));
  float skew = dot(row.xyz, depth_row.xyz);
  float gain = dot(row.xyz, row.xyz);
  float squared = gain * depth_m * depth_m - 2.0 * skew * along * depth_m + along * along + radius * radius * (skew * skew - gain);
  float middle = along * depth_m - radius * radius * skew;
  return (middle + vec2(-radius, radius) * sqrt(max(squared, 0.0))) / (depth_m * depth_m - radius * radius);
}

// What lies outside the last frame takes the depth at its edge. A wrong guess only defers it.
bool is_hidden(vec3 centre, float radius) {
  mat4 rows = transpose(pyramid.clip_from_world);
  float depth_m = dot(rows[3], vec4(centre, 1.0));
  float near_m = rows[2].w;
  if (depth_m - radius <= near_m) return false;
  vec2 x = clip_extent(rows[0], rows[3], centre, radius, depth_m);
  vec2 y = clip_extent(rows[1], rows[3], centre, radius, depth_m);
  vec4 box_px = (vec4(x[0], y[0], x[1], y[1]) * 0.5 + 0.5) * pyramid.size_px.xyxy + vec4(-0.1, -0.1, 0.1, 0.1);
  uvec4 box = uvec4(clamp(box_px, vec4(0.0), pyramid.size_px.xyxy - 1.0));

  // The finest level at which the box is at most four cells a side.
  uint side = max(box.z - box.x, box.w - box.y);
  uint level = uint(max(findMSB(side / 3u), 0));
  box >>= level + 1u;
  uvec4 grid = pyramid.levels[level];
  float nearest = near_m / (depth_m - radius) * 1.0001;
  for (uint row = box.y; row <= box.w; ++row) {
    for (uint column = box.x; column <= box.z; ++column) {
      if (pyramid_cells[grid.z + row * grid.x + column] <= nearest) return false;
    }
  }
  return true;
}

const uint outside = 0u;
const uint hidden = 1u;
const uint visible = 2u;

uint visibility_in_world(vec3 centre, float radius) {
  if (!sphere_in_frustum(frame.frustum, centre, radius)) return pass.tests_frustum != 0u ? outside : visible;
  return pass.tests_depth != 0u && is_hidden(centre, radius) ? hidden : visible;
}

// `sphere` is in tree space and at rest. What it holds may be anywhere that the wind takes it.
uint visibility_of(Tree tree, uint stand, vec4 sphere) {
  if (frame.wind.strength != vec3(0.0)) {
    Crown swaying = crowns[stand];
    Gust gust = gust_on(frame.wind, swaying, tree);
    sphere.xyz += trunk_displacement(gust, swaying, sphere.y);
    // The trunk's slope is at most 4/3 of its lean.
    sphere.w += branch_reach_m(frame.wind, swaying) + 1.6 * length(gust.lean) * sphere.w;
  }
    return visibility_in_world(to_world(tree, sphere.xyz), sphere.w * tree.scale);
}

// Puts `item` in the queue `deferred`, for the second phase, if the last frame's depth hides it.
bool survives(Item item, uint visibility, uint deferred) {
  if (visibility == hidden && pass.phase == 0u && pass.repeats == 0u) append(deferred, item);
  return visibility == visible;
}

bool survives_culling(Item item, Tree tree, uint stand, vec4 sphere, uint deferred) {
  return survives(item, visibility_of(tree, stand, sphere), deferred);
}

bool has_lost_its_leaves(Tree tree, uint stand) {
  return frame.season.drop > 0.0 && season_of(frame.season, crowns[stand], tree.random).drop >= 1.0;
}
