// A cluster of one tree, as a patch for material_surface.glsl. With OWN_VERTICES, a later text has `patch_vertex`.
#include "shaders/common/traversal/cluster_vertex.glsl"

layout(location = 0) out MaterialPoint OUTPUTS(point);

const uint patch_vertex_bits = cluster_vertex_bits;

struct Patch {
  Item item;
  Cluster cluster;
  uint vertex_count;
  uint triangle_count;
};

Patch load_patch(Item item) {
  Cluster cluster = clusters[item.index];
  return Patch(item, cluster, vertex_count_of(cluster), triangle_count_of(cluster));
}

uvec3 patch_triangle(Patch shown, uint index) { return cluster_triangle(pass.stand, shown.cluster, index); }

#ifndef OWN_VERTICES
vec4 patch_vertex(Patch shown, uint index, uint slot) {
  Tree tree = trees[shown.item.tree];
  tree.fade = shown.item.fade;
  MaterialPoint made;
  vec4 clip = cluster_vertex(tree, shown.cluster, index, made);
  AT(point, slot) = made;
  return clip;
}
#endif
