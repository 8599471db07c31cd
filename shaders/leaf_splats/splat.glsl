// Shared by GLSL and C++. What some leaves, wood or trees look like together, and the rectangle that is drawn for them.
#pragma once

// In the unit sphere of its node.
struct PackedSplat {
  uint place;  // A byte an axis, then the area's code.
  uint shape;  // 4 bits for each spread and 3 for each correlation, 6 for the width's code and 5 for the aspect's.
  uint look;   // The square root of its albedo, then its turn order or its crown shade. Of trees: `look_of_trees`.
};

// The spread of its normals is an SGGX matrix (Heitz and others 2015), as three deviations and their correlations.
// Its extent is a spheroid about the vertical.
struct Splat {
  vec3 centre;
  float area;
  vec3 spread;
  vec3 correlation;  // Of y with z, x with z, and x with y.
  float width;
  float aspect;  // Its height over its width.
};

// Codes are the high bits of a float: `bits` of its mantissa, and an exponent that starts at `lowest`.
SHARED float from_code(uint code, uint bits, int lowest) { return uintBitsToFloat((code << (23u - bits)) + (uint(127 + lowest) << 23u)); }

SHARED float area_of_code(uint code) { return from_code(code, 3u, -28); }
SHARED float width_of_code(uint code) { return from_code(code, 3u, -6); }
SHARED float aspect_of_code(uint code) { return from_code(code, 2u, -5); }

// A software driver converts signed numbers much faster.
SHARED float field_of(uint word, uint first_bit, uint most) { return float(int((word >> first_bit) & most)); }

SHARED Splat unpack_splat(uint place, uint shape) {
  Splat splat;
  splat.centre = vec3(field_of(place, 0u, 255u), field_of(place, 8u, 255u), field_of(place, 16u, 255u)) * (2.0f / 255.0f) - 1.0f;
  splat.area = area_of_code(place >> 24u);
  splat.spread = vec3(field_of(shape, 0u, 15u), field_of(shape, 4u, 15u), field_of(shape, 8u, 15u)) * (1.0f / 15.0f);
  splat.correlation = vec3(field_of(shape, 12u, 7u), field_of(shape, 15u, 7u), field_of(shape, 18u, 7u)) * (1.0f / 3.0f) - 1.0f;
  splat.width = width_of_code((shape >> 21u) & 63u);
  splat.aspect = aspect_of_code(shape >> 27u);
  return splat;
}

// The matrix times `v`.
SHARED vec3 through_normals(Splat splat, vec3 v) {
  vec3 u = splat.spread * v;
  vec3 r = splat.correlation;
  return splat.spread * (u + vec3(r.z * u.y + r.y * u.z, r.z * u.x + r.x * u.z, r.y * u.x + r.x * u.y));
}

// The mean cosine of a set of normals over their root mean square: 1 if they agree, and sqrt(3) / 2 if they point every way.
SHARED float cosine_ratio(Splat splat) {
  vec3 along = splat.spread * splat.spread;
  vec3 across = splat.correlation * splat.correlation * vec3(along.y * along.z, along.x * along.z, along.x * along.y);
  float trace = along.x + along.y + along.z;
  return 0.799f + 0.201f * (dot(along, along) + 2.0f * (across.x + across.y + across.z)) / (trace * trace);
}

// The mean of the normals that show, each turned to the eye. It is short where they differ.
SHARED vec3 visible_normal(Splat splat, vec3 to_eye) {
  vec3 sum = through_normals(splat, to_eye);
  float ratio = cosine_ratio(splat);
  return sum * inversesqrt(max(ratio * ratio * dot(splat.spread, splat.spread) * dot(sum, to_eye), dot(sum, sum)) + 1e-12f);
}

struct Footprint {
  vec2 size;   // Across the screen, and up it.
  float fill;  // The share of its extent that it hides.
};

// A solid rectangle that hides as much as the splat's parts do, which also hide one another. `left` multiplies their area.
// Wood keeps its length and loses its width, so that a trunk has no gaps.
SHARED Footprint footprint_of(Splat splat, vec3 to_eye, float left, bool is_wood) {
  float sum = splat.area * left * sqrt(max(dot(through_normals(splat, to_eye), to_eye), 1e-4f));
  float squared = splat.aspect * splat.aspect;
  vec2 extent = splat.width * vec2(1.0f, sqrt(squared + (1.0f - squared) * to_eye.y * to_eye.y));
  float whole = extent.x * extent.y;
  Footprint made;
  made.fill = sum / sqrt(sum * sum + whole * whole);
  float longer = is_wood ? extent.x - extent.y : 0.0f;
  float root = sqrt(is_wood ? longer * longer + 4.0f * made.fill * whole : made.fill);
  made.size = is_wood ? 0.5f * vec2(root + longer, root - longer) : extent * root;
  return made;
}

// How far before its centre the eye meets it.
SHARED float front_of(Splat splat, Footprint footprint) { return 0.3f * splat.width * footprint.fill; }
