// What triangles.vert hands to triangle_surface.glsl.
#pragma once

struct TrianglePoint {
  vec3 position;
  vec3 normal;
  vec3 outward;
  vec4 albedo_level;
};
