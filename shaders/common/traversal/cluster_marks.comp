// A few threads a small cluster, and a triangle each in turn. Marks the samples that pass its material's alpha test.
#include "shaders/common/traversal/cluster_triangle.glsl"
#include "shaders/common/traversal/marks.glsl"

layout(local_size_x = group_size) in;
layout(binding = 3) uniform sampler2D albedo_map;

const uint threads_a_cluster = group_size / small_clusters_a_group;

void mark_triangle(GridTriangle triangle, uint item, uint index) {
  vec2 low = min(min(triangle.corners[0], triangle.corners[1]), triangle.corners[2]);
  vec2 high = max(max(triangle.corners[0], triangle.corners[1]), triangle.corners[2]);
  ivec4 box = pixels_in(low, high);
  if (box.y >= box.w || !(dot(abs(triangle.weights_dx), vec3(1.0)) < 1e30)) return;
  float bias = pass.slope_bias * max(abs(dot(triangle.depths, triangle.weights_dx)), abs(dot(triangle.depths, triangle.weights_dy)));
  float mip = mip_of(albedo_map, uv_steps_of(triangle));
  FOR_PIXELS(pixel, box) {
    bool covers = false;
    for (int place = 0; place < samples; ++place) {
      vec3 weights = screen_weights(triangle, sample_at(pixel, place));
      // Rounding must open no crack, so both triangles of an edge take a sample that is on it.
      if (min(min(weights.x, weights.y), weights.z) < -1e-6) continue;
      covers = true;
#ifdef CUTOUT
      if (!passes_alpha_test(textureLod(albedo_map, uvs_of(triangle) * in_perspective(triangle, weights), mip).a)) continue;
#endif
      put_mark(pixel, place, mark_of(dot(triangle.depths, weights) - bias, item, index));
    }
    if (covers) count_cell(pixel);
  }
}

void main() {
  uint place = GROUP_INDEX * small_clusters_a_group + gl_LocalInvocationIndex / threads_a_cluster;
  if (place >= source_length()) return;
  Item item = source_item(place);
  Tree tree = trees[item.tree];
  Cluster cluster = clusters[item.index];
  for (uint index = gl_LocalInvocationIndex % threads_a_cluster; index < triangle_count_of(cluster); index += threads_a_cluster) {
    count_triangles(1u);
    mark_triangle(grid_triangle(tree, cluster, index), marked_item(place), index);
  }
}
