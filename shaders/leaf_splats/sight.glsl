// Takes the splats of one tree to the grid, and marks them.
#pragma once
#include "shaders/common/frame.glsl"
#include "shaders/common/traversal/marks.glsl"
#include "shaders/leaf_splats/buffers.glsl"

layout(local_size_x = group_size) in;
ADDRESSED(Bends, Bend, 16);

// All in tree space.
struct Sight {
  mat4 grid_from_tree;
  vec3 eye;
  float cells_per_m;  // Where w is 1.
  float depth_per_m;  // Along the view: of w, or in a cascade of the depth.
};

Sight sight_of(Tree tree) {
  mat4 world_from_tree = mat4(vec4(turn_to_world(tree, vec3(tree.scale, 0.0, 0.0)), 0.0), vec4(0.0, tree.scale, 0.0, 0.0),
                              vec4(turn_to_world(tree, vec3(0.0, 0.0, tree.scale)), 0.0), vec4(tree.position, 1.0));
  mat4 rows = transpose(frame.clip_from_world);
  vec2 half_grid = 0.5 * vec2(pass.grid);
  mat4 grid_from_world = transpose(mat4((rows[0] + rows[3]) * half_grid.x, (rows[1] + rows[3]) * half_grid.y, rows[2], rows[3]));
  return Sight(grid_from_world * world_from_tree, turn_to_tree(tree, frame.eye - tree.position) / tree.scale,
               length(rows[0].xyz) * half_grid.x * tree.scale, length(rows[2].xyz + rows[3].xyz) * tree.scale);
}

// What is the same for the splats of one node.
struct Bearing {
  vec3 to_eye;
  float half_cells;  // From a footprint's size to half of it in cells, where w is 1.
  float depth_step;  // From a length toward the eye to the change in w, or in a cascade's depth.
};

// The node's unit sphere has `radius_m`.
Bearing bearing_of(Sight sight, vec3 centre, float radius_m, float gain) {
  vec3 to_eye = normalize(sight.eye - centre);
#ifdef CASCADE
  const float cosine = 1.0;
#else
  // Off the axis, a patch that faces the eye covers more of the screen than one that lies in it.
  float cosine = max(-dot(transpose(sight.grid_from_tree)[3].xyz, to_eye) / sight.depth_per_m, 0.2);
#endif
  return Bearing(to_eye, 0.5 * sight.cells_per_m * radius_m * sqrt(gain / cosine), sight.depth_per_m * radius_m * cosine);
}

// Only a view that the levels did not follow has larger ones, and a thread must not fill the screen.
const float most_half_cells = 96.0;

void mark_splat(Sight sight, Bearing bearing, vec3 centre, Splat splat, Footprint footprint, uint item, uint part) {
  vec4 at = sight.grid_from_tree * vec4(centre, 1.0);
#ifdef CASCADE
  // A leaf must not shade itself, but the far side of a dense clump is in its shade.
  float depth = at.z - bearing.depth_step * max(footprint.size.x, footprint.size.y) * (0.75 - 0.7 * footprint.fill);
  vec2 half_size = min(footprint.size * bearing.half_cells, 4.0 * most_half_cells);
#else
  float depth = at.z / max(at.w - bearing.depth_step * front_of(splat, footprint), at.z);
  float per_w = 1.0 / at.w;
  vec2 half_size = min(footprint.size * (bearing.half_cells * per_w), most_half_cells);
  if (at.w <= at.z) half_size = vec2(-1.0);
  at.xy *= per_w;
#endif
  mark_rectangle(at.xy - half_size, at.xy + half_size, mark_of(depth, item, part));
}
