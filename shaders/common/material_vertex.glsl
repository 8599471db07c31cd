// The body of a vertex shader for meshes that keep their source materials. A vertex's alpha holds its level.
#pragma once
#include "shaders/common/frame.glsl"
#include "shaders/common/material_point.glsl"
#include "shaders/common/vertex_inputs.glsl"

layout(location = 0) out MaterialPoint point;
invariant gl_Position;

void emit_material_vertex(Tree tree) {
  point = material_point(tree, vertex_joint, vertex_position, vertex_normal.xyz, vertex_uv, vertex_colour.rgb,
                         vertex_colour.a * 255.0);
  gl_Position = frame.clip_from_world * vec4(deform(tree, vertex_joint, vertex_position), 1.0);
}
