// Merged trees in their season, by a few of their number.
#pragma once
#include "shaders/common/frame.glsl"
#include "shaders/leaf_splats/buffers.glsl"

const uint sampled_trees = 4u;

uint sampled_tree(uint look, uint index) {
  uint first = look & ((1u << tree_place_bits) - 1u);
  return Words(forest.trees).at[first + (look >> tree_place_bits) * (2u * index + 1u) / (2u * sampled_trees)];
}

float drop_of(uint number) {
#ifdef SEASONS
  return equivalent_drop(season_of(frame.season, crowns[tree_stands[number]], trees[number].random));
#else
  return 0.0;
#endif
}

// What a tree's leaves cover, and the wood that they leave in view.
vec2 far_cover_m2(uint number, float drop) {
  FarLook far = stands[tree_stands[number]].far;
  return mix(vec2(far.leaf_m2, far.wood_m2), vec2(0.0, far.bare_wood_m2), drop * drop) * (trees[number].scale * trees[number].scale);
}

// Of what they cover in summer.
float share_left(uint look) {
  vec2 now_and_summer_m2 = vec2(1e-20);
  for (uint index = 0u; index < sampled_trees; ++index) {
    uint number = sampled_tree(look, index);
    now_and_summer_m2 += vec2(1.0) * mat2(far_cover_m2(number, drop_of(number)), far_cover_m2(number, 0.0));
  }
  return now_and_summer_m2.x / now_and_summer_m2.y;
}
