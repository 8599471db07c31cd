// What a vertex or mesh shader hands to material_surface.glsl.
#pragma once
#include "shaders/common/deform.glsl"

struct MaterialPoint {
  vec4 position_u;
  vec4 normal_v;
  vec4 outward_fade;
  vec4 colour_level;
#if defined(LEAF) && defined(SEASONS)
  vec4 turn;
#endif
};

// `position` and `normal` are in tree space.
MaterialPoint material_point(Tree tree, uint joint, vec3 position, vec3 normal, vec2 uv, vec3 colour, float level) {
  MaterialPoint point;
  point.position_u = vec4(deform(tree, joint, position), uv.x);
  point.normal_v = vec4(turn_to_world(tree, pushed_direction(tree, joint, normal)), uv.y);
  point.outward_fade = vec4(crown_outward(tree, crown, position), tree.fade);
  point.colour_level = vec4(colour * tree.tint, level);
  return point;
}

// The same for a point of a leaf. `stalk` has the vector to it from the leaf's stalk, then the leaf's order.
MaterialPoint leaf_point(Tree tree, uint joint, vec3 position, vec4 stalk, vec3 normal, vec2 uv, vec3 colour, float level) {
  vec3 from_stalk = stalk.xyz * leaf_size_on(tree, stalk.w);
  vec3 moved = position + (from_stalk - stalk.xyz) + flutter_on(tree, position - stalk.xyz, from_stalk, normal);
  MaterialPoint point = material_point(tree, joint, moved, normal, uv, colour, level);
#if defined(LEAF) && defined(SEASONS)
  Season season = season_of(frame.season, crown, tree.random);
  point.colour_level.rgb *= spring_tint(season, crown);
  point.turn = leaf_turn(season, crown, turn_order(stalk.w));
#endif
  return point;
}

#if defined(LEAF) && (defined(WIND) || defined(SEASONS))
#define READS_STALKS
#endif

// Either of those, for a vertex of a Mesh, and its clip position. `colour_shade` is the Vertex's colour.
vec4 mesh_vertex(Tree tree, uint joint, vec3 position, vec4 stalk, vec3 normal, vec2 uv, vec4 colour_shade, float level, out MaterialPoint made) {
#ifdef READS_STALKS
  made = leaf_point(tree, joint, position, stalk, normal, uv, colour_shade.rgb, level);
  if (leaf_size_on(tree, stalk.w) == 0.0) return nowhere;
#else
  made = material_point(tree, joint, position, normal, uv, colour_shade.rgb, level);
#ifdef SEASONS
  made.colour_level.rgb *= shade_lifted(season_of(frame.season, crown, tree.random), colour_shade.a);
#endif
#endif
  return frame.clip_from_world * vec4(made.position_u.xyz, 1.0);
}
