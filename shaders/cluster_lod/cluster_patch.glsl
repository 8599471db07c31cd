// A cluster of one tree, as a patch for material_surface.glsl.
#include "shaders/cluster_lod/buffers.glsl"
#include "shaders/common/material_point.glsl"

layout(location = 0) out MaterialPoint OUTPUTS(point);
layout(std430, binding = 13) readonly buffer OwnClusters { Cluster own_clusters[]; };

struct Patch {
  uint tree;
  Cluster cluster;
  uint vertex_count;
  uint triangle_count;
};

Patch load_patch(uvec2 item) {
  Cluster cluster = own_clusters[item.y];
  return Patch(item.x, cluster, vertex_count_of(cluster), triangle_count_of(cluster));
}

uvec3 patch_triangle(Patch shown, uint index) { return cluster_triangle(pass.stand, shown.cluster, index); }

vec4 patch_vertex(Patch shown, uint index, uint slot) {
  index += shown.cluster.first_vertex;
  ClusterVertex vertex = Vertices(stands[pass.stand].vertices).at[index];
#ifdef READS_STALKS
  uvec2 halves = WordPairs(stands[pass.stand].stalks).at[index];
  vec4 stalk = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
#else
  const vec4 stalk = vec4(0.0);
#endif
  MaterialPoint made;
  vec4 clip = mesh_vertex(trees[shown.tree], joint_of(vertex), position_of(vertex, stands[pass.stand].grid), stalk, normal_of(vertex),
                          shown.cluster.uv_low + shown.cluster.uv_size * unpackUnorm2x16(vertex.uv),
                          unpackUnorm4x8(vertex.colour), float(shown.cluster.counts_level >> 24u), made);
  AT(point, slot) = made;
  return clip;
}
