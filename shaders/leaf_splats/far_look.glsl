// A whole tree from afar, in its season.
#pragma once
#include "shaders/common/frame.glsl"
#include "shaders/leaf_splats/buffers.glsl"

// What its leaves cover, and the wood that they leave in view.
vec2 far_cover_m2(uint stand, float drop) {
  return vec2(stands[stand].far.leaf_m2 * (1.0 - drop * drop), stands[stand].far.wood_m2 * mix(stands[stand].far.leaf_m2 > 0.0 ? 0.4 : 1.0, 1.0, drop * drop));
}

float drop_of(uint number) {
#ifdef SEASONS
  return equivalent_drop(season_of(frame.season, crowns[tree_stands[number]], trees[number].random));
#else
  return 0.0;
#endif
}
