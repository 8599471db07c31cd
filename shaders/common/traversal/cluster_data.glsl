// Shared by GLSL and C++. Meshes cut into small clusters, as the GPU reads them.
#pragma once

struct Cluster {
  vec2 uv_low;
  vec2 uv_size;
  uint first_vertex;
  uint first_triangle;
  uint counts_level;  // 12 bits of vertices, 12 of triangles, and the level.
  uint material;
};

// Positions lie on one grid for the whole tree, so that clusters that share one agree on it.
struct ClusterVertex {
  uint position_low;  // 21 bits an axis: x and y, with z's halves in the rest of each word.
  uint position_high;
  uint normal_joint;  // Two 11-bit octahedral coordinates, and the joint's low 10 bits.
  uint uv;            // Two unorm16 in the cluster's box.
  uint colour;        // Alpha is the crown's shade.
};

const uint position_bits = 21u;

SHARED vec3 position_of(ClusterVertex vertex, vec4 grid) {
  const uint mask = (1u << position_bits) - 1u;
  uint z = (vertex.position_low >> position_bits) | ((vertex.position_high >> position_bits) << (32u - position_bits));
  return vec3(grid) + vec3(float(vertex.position_low & mask), float(vertex.position_high & mask), float(z)) * grid.w;
}

SHARED vec3 normal_of(ClusterVertex vertex) {
  vec2 flat_part = vec2(float(vertex.normal_joint & 2047u), float((vertex.normal_joint >> 11u) & 2047u)) / 1023.0f - 1.0f;
  float z = 1.0f - abs(flat_part.x) - abs(flat_part.y);
  float fold = max(-z, 0.0f);
  vec3 normal = vec3(flat_part.x + (flat_part.x < 0.0f ? fold : -fold), flat_part.y + (flat_part.y < 0.0f ? fold : -fold), z);
  return normal * inversesqrt(dot(normal, normal));
}

SHARED uint joint_of(ClusterVertex vertex) { return vertex.normal_joint >> 22u; }
SHARED uint vertex_count_of(Cluster cluster) { return cluster.counts_level & 4095u; }
SHARED uint triangle_count_of(Cluster cluster) { return (cluster.counts_level >> 12u) & 4095u; }

// Where one prototype's clusters are.
struct ClusterRow {
  vec4 grid;  // Its corner and step.
  uvec2 vertices;
  uvec2 triangles;
  uvec2 stalks;
  uvec2 high_joints;  // With MANY_JOINTS, a byte a vertex.
  uvec2 unused;
  uint first_cluster;
  uint first_queue;  // Each material has one a phase, and then two for small clusters.
};

// One level of a chain of wood.
struct WoodRange {
  float error_m;
  uint first_cluster;
  uint cluster_count;
};

const uint max_wood_levels = 16u;

// This many clusters share a workgroup: on the mesh path if they fit, and on the compute path always.
const uint small_clusters_a_group = 4u;
