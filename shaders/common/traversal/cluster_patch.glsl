// A cluster of one tree, as a patch for material_surface.glsl.
#include "shaders/common/traversal/clusters.glsl"
#include "shaders/common/material_point.glsl"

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

vec4 patch_vertex(Patch shown, uint index, uint slot) {
  index += shown.cluster.first_vertex;
  ClusterVertex vertex = ClusterVertices(cluster_rows[pass.stand].vertices).at[index];
#ifdef READS_STALKS
  uvec2 halves = WordPairs(cluster_rows[pass.stand].stalks).at[index];
  vec4 stalk = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
#else
  const vec4 stalk = vec4(0.0);
#endif
  uint joint = joint_of(vertex);
#ifdef MANY_JOINTS
  joint |= ((Words(cluster_rows[pass.stand].high_joints).at[index / 4u] >> (index % 4u * 8u)) & 255u) << 10u;
#endif
  Tree tree = trees[shown.item.tree];
  tree.fade = shown.item.fade;
  MaterialPoint made;
  vec4 clip = mesh_vertex(tree, joint, position_of(vertex, cluster_rows[pass.stand].grid), stalk, normal_of(vertex),
                          shown.cluster.uv_low + shown.cluster.uv_size * unpackUnorm2x16(vertex.uv),
                          unpackUnorm4x8(vertex.colour), float(shown.cluster.counts_level >> 24u), made);
  AT(point, slot) = made;
  return clip;
}
