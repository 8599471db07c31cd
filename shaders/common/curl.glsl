// Shared by GLSL and C++. The three bends of a flat leaf. In its space x runs across, y along from where the blade starts,
// and z out of its face. `angles` are in radians: the fold of each half about y, then for each unit of y the curl about
// x and the twist about y. What lies behind y = 0, such as a stalk, only folds.
#pragma once

// Turns the first two coordinates.
SHARED vec2 turned_by(vec2 v, float angle) {
  return vec2(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle));
}

// How the cross-section turns about y, at a point.
SHARED float roll_at(vec3 point, vec3 angles) { return sign(point.x) * angles.x + angles.z * max(point.y, 0.0f); }

SHARED vec3 curled(vec3 point, vec3 angles) {
  float along = max(point.y, 0.0f);
  float bend = angles.y * along;
  vec2 across = turned_by(vec2(point.x, point.z), roll_at(point, angles));
  // The midrib is an arc, whose chord makes half the bend.
  float chord = abs(bend) < 1e-3f ? along : 2.0f * sin(0.5f * bend) / angles.y;
  vec2 side = turned_by(vec2(chord, 0.0f), 0.5f * bend) + turned_by(vec2(0.0f, across.y), bend);
  return vec3(across.x, point.y - along + side.x, side.y);
}

SHARED vec3 curled_normal(vec3 point, vec3 normal, vec3 angles) {
  if (point.y > 0.0f) normal.y -= normal.z * angles.z * point.x;
  vec2 across = turned_by(vec2(normal.x, normal.z), roll_at(point, angles));
  vec2 side = turned_by(vec2(normal.y, across.y), angles.y * max(point.y, 0.0f));
  return normalize(vec3(across.x, side.x, side.y));
}
