// Reads clusters, and queues them to be drawn by cluster_patch.glsl.
#pragma once
#include "shaders/common/traversal/cluster_data.glsl"
#include "shaders/common/traversal/queues.glsl"

layout(std430, binding = 12) readonly buffer ClusterRows { ClusterRow cluster_rows[]; };
layout(std430, binding = 13) readonly buffer Clusters { Cluster clusters[]; };
ADDRESSED(ClusterVertices, ClusterVertex, 4);

const uint cluster_vertex_bits = 8u;

uvec3 cluster_triangle(uint stand, Cluster cluster, uint index) {
  return unpack_triangle(Words(cluster_rows[stand].triangles).at[cluster.first_triangle + index]);
}

#ifdef FILLS_QUEUES
// `fade` is as a Tree's.
void queue_cluster(uint tree, uint stand, uint index, float fade) {
  index += cluster_rows[stand].first_cluster;
  Cluster cluster = clusters[index];
  uint queue = cluster_rows[stand].first_queue + 4u * cluster.material + pass.phase;
#ifndef WRITES_INDICES
  if (vertex_count_of(cluster) * small_clusters_a_group <= patch_vertices && triangle_count_of(cluster) * small_clusters_a_group <= patch_triangles) queue += 2u;
#endif
  uint place = append(queue, Item(tree, index, fade, 0u));
#ifdef WRITES_INDICES
  IndexRange range = reserve_triangles(queue, place, cluster_vertex_bits, triangle_count_of(cluster));
  for (uint triangle = 0u; triangle < range.triangles; ++triangle) {
    put_triangle(range, triangle, cluster_triangle(stand, cluster, triangle));
  }
#endif
}
#endif
