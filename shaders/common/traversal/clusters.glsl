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
// `item.index` counts the stand's own clusters, and `item.fade` is as a Tree's. On the compute path, one that is `small` on
// screen is left for cluster_marks.comp.
void queue_cluster(Item item, uint stand, bool small) {
  item.index += cluster_rows[stand].first_cluster;
  Cluster cluster = clusters[item.index];
  uint queue = cluster_rows[stand].first_queue + 4u * cluster.material + pass.phase;
#ifndef WRITES_INDICES
  if (vertex_count_of(cluster) * small_clusters_a_group <= patch_vertices && triangle_count_of(cluster) * small_clusters_a_group <= patch_triangles) queue += 2u;
#endif
  uint place = append(small ? queue + 2u : queue, item);
#ifdef WRITES_INDICES
  if (small) return;
  IndexRange range = reserve_triangles(queue, place, cluster_vertex_bits, triangle_count_of(cluster));
  for (uint triangle = 0u; triangle < range.triangles; ++triangle) {
    put_triangle(range, triangle, cluster_triangle(stand, cluster, triangle));
  }
#endif
}
#endif
