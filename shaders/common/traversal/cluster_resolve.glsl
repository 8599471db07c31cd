// `surface()` for the marks that cluster_marks.comp left of one material of one stand.
#include "shaders/common/material_shading.glsl"
#include "shaders/common/traversal/cluster_triangle.glsl"
#include "shaders/common/traversal/seen.glsl"

// The two phases' queues are neighbours.
bool is_own() {
  uvec2 mark = own_mark();
  return mark.y != 0u && item_of_mark(mark) - queues[pass.source].first_item < queues[pass.source].item_capacity + queues[pass.source + 1u].item_capacity;
}

#define BLEND(member) (mat3x4(triangle.points[0].member, triangle.points[1].member, triangle.points[2].member) * weights)

Surface surface() {
  uvec2 mark = own_mark();
  gl_FragDepth = depth_of_mark(mark.y);
  Item item = items[item_of_mark(mark)];
  GridTriangle triangle = grid_triangle(trees[item.tree], clusters[item.index], part_of_mark(mark));
  vec3 weights = in_perspective(triangle, screen_weights(triangle, sample_at(own_cell(), OWN_SAMPLE)));
  MaterialPoint point = triangle.points[0];
  point.position_u = BLEND(position_u);
  point.normal_v = BLEND(normal_v);
  point.outward_fade = BLEND(outward_fade);
  point.colour_level = BLEND(colour_level);

  mat3 positions = mat3(triangle.points[0].position_u.xyz, triangle.points[1].position_u.xyz, triangle.points[2].position_u.xyz);
  positions -= mat3(positions[0], positions[0], positions[0]);
  vec2 uv = vec2(point.position_u.w, point.normal_v.w);
  MaterialSample found;
  found.position = point.position_u.xyz;
  found.steps = positions * mat2x3(triangle.weights_dx, triangle.weights_dy);
  found.uv_steps = uv_steps_of(triangle);
  found.texel = textureLod(albedo_map, uv, mip_of(albedo_map, found.uv_steps));
#ifdef MAPS_NORMAL
  found.tilt = textureLod(normal_map, uv, mip_of(normal_map, found.uv_steps));
#endif
  return material_surface(point, found);
}
