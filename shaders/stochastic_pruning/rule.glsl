// Shared by GLSL and C++. What becomes of a leaf at a given cut: the length in the prototype that covers `leaf_px`.
#pragma once

// A leaf shrinks away while the drawn fraction falls through this share of its rank.
const float shrink_band = 0.25f;
const uint knot_count = 64u;
// A leaf's swap step fits the 7 bits that a packed vertex has for it.
const float last_swap_step = 127.0f;

// What one cut does to all the triangles alike.
struct Correction {
  vec3 stretch;  // Of their places, about the crown's centre.
  float gain;    // Multiplies their area.
  vec3 unused;
  float pull;  // Multiplies their steps toward their neighbours.
};

// What the shaders need of one prototype.
struct PruningRule {
  vec3 centre;            // Distances are to this point.
  float first_cut_m;      // Under it, every leaf keeps its mesh. Swap steps and knots count from here.
  vec3 normal_moments_x;  // The mean of n n^T over the leaves' area.
  float last_cut_m;       // Pruning stops here.
  vec3 normal_moments_y;
  float steps_per_octave;
  vec3 normal_moments_z;
  float knots_per_octave;
  vec3 crown_centre;
  float leaves_per_order;  // How many neighbours turn and fall together.
  Correction knots[knot_count];
};

// A leaf has given up its mesh once this reaches its swap step.
SHARED float swap_step_at(float cut_m, float first_cut_m, float steps_per_octave) {
  return log2(cut_m / first_cut_m) * steps_per_octave;
}

SHARED float knot_at(float cut_m, float first_cut_m, float knots_per_octave) {
  return clamp(log2(cut_m / first_cut_m) * knots_per_octave, 0.0f, float(knot_count) - 1.001f);
}

SHARED Correction between(Correction from, Correction to, float share) {
  from.stretch = mix(from.stretch, to.stretch, share);
  from.gain = mix(from.gain, to.gain, share);
  from.pull = mix(from.pull, to.pull, share);
  return from;
}

// The fraction f that is drawn of the leaves of this size.
SHARED float drawn_fraction(float size_m, float cut_m) { return min(size_m * size_m / (cut_m * cut_m), 1.0f); }

// Over the leaf's own area: about 1 / f, and 0 once it has gone. Its mean over ranks from 0 to 1 is exactly 1.
SHARED float area_factor(float f, float rank) {
  float band = shrink_band * f;
  float shrinking = min(1.0f - f, band);
  return clamp(1.0f - (rank - f) / band, 0.0f, 1.0f) / (f + shrinking - shrinking * shrinking / (2.0f * band));
}

// A leaf moves only once pruning has reached its size, and comes nearest its neighbours as it goes.
SHARED vec3 moved(vec3 centre, vec3 to_neighbours, float f, float rank, vec3 crown_centre, Correction correction) {
  vec3 pulled = centre + to_neighbours * (correction.pull * sqrt(min(rank / f, 1.0f)));
  return mix(crown_centre + (pulled - crown_centre) * correction.stretch, centre, f);
}

// A survivor stands for 1 / f leaves, whose mean strays from the mean of all by this share of what one leaf does.
SHARED float contrast_at(float f) { return sqrt(f); }

// From the triangle's centre. With axes of length 1 its area is `unit_triangle_area`.
SHARED vec3 corner_offset(vec3 along, vec3 across, uint corner) {
  return corner == 0u ? along : across * (corner == 1u ? 0.8660254f : -0.8660254f) - along * 0.5f;
}

const float unit_triangle_area = 1.2990381f;
