// Reads a mesh and an instance table; feeds material_surface.glsl.
#include "shaders/common/instance_table.glsl"
#include "shaders/common/material_vertex.glsl"

void main() { emit_material_vertex(instance_tree()); }
