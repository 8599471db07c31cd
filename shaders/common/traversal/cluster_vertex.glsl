// A vertex of a cluster of one tree, in the stand being drawn.
#pragma once
#include "shaders/common/material_point.glsl"
#include "shaders/common/traversal/clusters.glsl"

vec2 uv_of(Cluster cluster, ClusterVertex vertex) { return cluster.uv_low + cluster.uv_size * unpackUnorm2x16(vertex.uv); }

ClusterVertex packed_vertex(Cluster cluster, uint index) {
  return ClusterVertices(cluster_rows[pass.stand].vertices).at[cluster.first_vertex + index];
}

// Returns its clip position.
vec4 cluster_vertex(Tree tree, Cluster cluster, uint index, out MaterialPoint made) {
  ClusterVertex vertex = packed_vertex(cluster, index);
  index += cluster.first_vertex;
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
  return mesh_vertex(tree, joint, position_of(vertex, cluster_rows[pass.stand].grid), stalk, normal_of(vertex), uv_of(cluster, vertex),
                     unpackUnorm4x8(vertex.colour), float(cluster.counts_level >> 24u), made);
}
