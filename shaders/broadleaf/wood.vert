// Draws a wood level once for each tree that roots.comp listed for it.
#include "shaders/broadleaf/data.glsl"
#include "shaders/common/material_vertex.glsl"

layout(push_constant) uniform Constants { PassConstants pass; };
layout(std430, binding = 6) readonly buffer Trees { Tree trees[]; };
layout(std430, binding = 12) readonly buffer WoodInstances { uint wood_instances[]; };

void main() { emit_material_vertex(trees[wood_instances[pass.level * pass.tree_count + gl_InstanceIndex]]); }
