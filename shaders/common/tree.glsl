// Shared by GLSL and C++. A planted tree, and how its points reach the world.
#pragma once

// A row of an instance table: three texels.
struct Tree {
  vec3 position;
  float scale;
  vec2 facing;   // The cosine and sine of the yaw.
  float random;  // From 0 to 1, fixed for this tree.
  float fade;    // Draws where the fade noise is under `fade`; if negative, where it is at least `-fade`.
  vec3 tint;
  uint pose;  // 0 is the shared one. Among bodies, its number in the table of pushes.
};

// What shading, wind and seasons need to know of a prototype.
struct Crown {
  vec3 centre;
  float translucency;
  vec3 inverse_radii;
  float deciduous;    // 1, or 0 for an evergreen.
  vec3 autumn_early;  // The three autumn colours are over the mean luminance of a summer leaf.
  float height_m;
  vec3 autumn_peak;
  float trunk_flex;  // How far the rated wind moves the top, over the height.
  vec3 autumn_late;
  float trunk_hz;
  vec3 spring_tint;
  float branch_reach_m;  // The farthest that the rated wind sways a branch.
};

SHARED vec3 turn_to_world(Tree tree, vec3 v) {
  return vec3(tree.facing.x * v.x + tree.facing.y * v.z, v.y, tree.facing.x * v.z - tree.facing.y * v.x);
}

SHARED vec3 turn_to_tree(Tree tree, vec3 v) {
  return vec3(tree.facing.x * v.x - tree.facing.y * v.z, v.y, tree.facing.x * v.z + tree.facing.y * v.x);
}

// Where a point stands in still air.
SHARED vec3 to_world(Tree tree, vec3 position) { return tree.position + turn_to_world(tree, position) * tree.scale; }

// Points out of the crown, about 1 long at its surface. Linear in `position`, so a quad can interpolate it.
SHARED vec3 crown_outward(Tree tree, Crown crown, vec3 position) {
  return turn_to_world(tree, (position - crown.centre) * crown.inverse_radii);
}
