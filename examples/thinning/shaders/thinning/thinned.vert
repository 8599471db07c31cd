// Reads a mesh and an instance table; feeds material_surface.glsl. Each level's colour is SHADE times the last one's.
#include "shaders/common/instance_table.glsl"
#include "shaders/common/material_vertex.glsl"

void main() {
  Tree tree = instance_tree();
  float level = round(vertex_colour.a * 255.0);
  tree.tint *= pow(SHADE, level);
  emit_material_vertex(tree);
}
