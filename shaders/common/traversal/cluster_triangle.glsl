// A triangle of a cluster on the compute rasteriser's grid. Marking and resolving set it up alike.
#pragma once
#include "shaders/common/traversal/cluster_vertex.glsl"

struct GridTriangle {
  MaterialPoint points[3];
  vec2 corners[3];
  vec3 depths;
  vec3 inverse_ws;
  // How the corners' weights on screen change with x and y. They are not finite if it has no area.
  vec3 weights_dx;
  vec3 weights_dy;
};

GridTriangle grid_triangle(Tree tree, Cluster cluster, uint index) {
  uvec3 vertices = cluster_triangle(pass.stand, cluster, index);
  GridTriangle made;
  for (int corner = 0; corner < 3; ++corner) {
    vec4 clip = cluster_vertex(tree, cluster, vertices[corner], made.points[corner]);
    made.inverse_ws[corner] = 1.0 / clip.w;
    // On a rasteriser's 1/256 of a pixel, the tests of a small triangle's edges are exact.
    made.corners[corner] = round((clip.xy * made.inverse_ws[corner] + 1.0) * vec2(pass.grid * 128u)) / 256.0;
    made.depths[corner] = clip.z * made.inverse_ws[corner];
  }
  vec2 first = made.corners[1] - made.corners[0];
  vec2 second = made.corners[2] - made.corners[0];
  float per_area = 1.0 / (first.x * second.y - first.y * second.x);
  made.weights_dx = vec3(first.y - second.y, second.y, -first.y) * per_area;
  made.weights_dy = vec3(second.x - first.x, -second.x, first.x) * per_area;
  return made;
}

vec3 screen_weights(GridTriangle triangle, vec2 at) {
  vec2 from_first = at - triangle.corners[0];
  return vec3(1.0, 0.0, 0.0) + triangle.weights_dx * from_first.x + triangle.weights_dy * from_first.y;
}

vec3 in_perspective(GridTriangle triangle, vec3 on_screen) { return on_screen * triangle.inverse_ws / dot(on_screen, triangle.inverse_ws); }

mat3x2 uvs_of(GridTriangle triangle) {
  return mat3x2(triangle.points[0].position_u.w, triangle.points[0].normal_v.w, triangle.points[1].position_u.w, triangle.points[1].normal_v.w,
                triangle.points[2].position_u.w, triangle.points[2].normal_v.w);
}

// Over one pixel to the right, and one down. The triangle is small, so they are the same all over it.
mat2 uv_steps_of(GridTriangle triangle) { return uvs_of(triangle) * mat2x3(triangle.weights_dx, triangle.weights_dy); }

float mip_of(sampler2D map, mat2 uv_steps) {
  vec2 size = vec2(textureSize(map, 0));
  return 0.5 * log2(max(dot(uv_steps[0] * size, uv_steps[0] * size), dot(uv_steps[1] * size, uv_steps[1] * size)) + 1e-12);
}
