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
  uint pose;  // 0 is the shared one.
};

// What shading needs to know of a prototype.
struct Crown {
  vec3 centre;
  float translucency;
  vec3 inverse_radii;
  float unused;
};

SHARED vec3 turn_to_world(Tree tree, vec3 v) {
  return vec3(tree.facing.x * v.x + tree.facing.y * v.z, v.y, tree.facing.x * v.z - tree.facing.y * v.x);
}

SHARED vec3 turn_to_tree(Tree tree, vec3 v) {
  return vec3(tree.facing.x * v.x - tree.facing.y * v.z, v.y, tree.facing.x * v.z + tree.facing.y * v.x);
}

// Every position in every renderer reaches the world through here. All poses are at rest, so no joint moves it.
SHARED vec3 deform(Tree tree, MAY_BE_UNUSED uint joint, vec3 position) {
  return tree.position + turn_to_world(tree, position) * tree.scale;
}

// Points out of the crown, about 1 long at its surface. Linear in `position`, so a quad can interpolate it.
SHARED vec3 crown_outward(Tree tree, Crown crown, vec3 position) {
  return turn_to_world(tree, (position - crown.centre) * crown.inverse_radii);
}
