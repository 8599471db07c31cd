// material.vert for leaves that give way to triangles. A vertex's normal has its leaf's swap step in w.
#include "shaders/common/instance_table.glsl"
#include "shaders/common/material_vertex.glsl"
#include "shaders/stochastic_pruning/cut.glsl"

void main() {
  Tree tree = instance_tree();
  emit_material_vertex(tree);
  if (is_swapped(cut_on(tree), round(vertex_normal.w * last_swap_step))) gl_Position = nowhere;
}
