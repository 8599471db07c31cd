// What every pass reads.
#pragma once
#include "shaders/cluster_lod/data.glsl"
#include "shaders/common/traversal/queues.glsl"

layout(std430, binding = 12) readonly buffer Stands { StandRow stands[]; };
ADDRESSED(Nodes, Node, 16);
ADDRESSED(Clusters, Cluster, 16);
ADDRESSED(Vertices, ClusterVertex, 4);

uvec3 cluster_triangle(uint stand, Cluster cluster, uint index) {
  return unpack_triangle(Words(stands[stand].triangles).at[cluster.first_triangle + index]);
}

const uint patch_vertex_bits = 8u;
