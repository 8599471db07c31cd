// The body of a vertex shader for meshes that keep their source materials. A vertex's alpha holds its level.
#pragma once
#include "shaders/common/material_point.glsl"
#include "shaders/common/vertex_inputs.glsl"

#ifdef READS_STALKS
layout(location = 8) in vec4 vertex_stalk;
#else
const vec4 vertex_stalk = vec4(0.0);
#endif
layout(location = 0) out MaterialPoint point;
invariant gl_Position;

void emit_material_vertex(Tree tree) {
  MaterialPoint made;
  gl_Position = mesh_vertex(tree, vertex_joint, vertex_position, vertex_stalk, vertex_normal.xyz, vertex_uv,
                            vec4(vertex_colour.rgb, vertex_normal.w), vertex_colour.a * 255.0, made);
  point = made;
}
