// The step at one quad, on both raster paths: cull it, and queue its children if it is too large on screen.
// Each pixel has a number from 0 to 1. An item's `fade` is the least that its ancestors have left to it.
// Its `part` is its tree's chosen eye.
#pragma once
#include "shaders/broadleaf/leaf_parts.glsl"
#include "shaders/broadleaf/quad.glsl"
#include "shaders/common/traversal/culling.glsl"
#include "shaders/common/traversal/lod_eye.glsl"

#ifdef ONE_LEAF
void queue_children(Item item, uint stand, QuadLeaf quad, float distance_m) {
  // An edge's error falls with the square of its pieces, and is held under half a pixel.
  float bulge_px = quad.base.bulge * abs(quad.leaf.scale) * pass.focal_px / max(distance_m - quad.node.radius, 1e-3);
  uint steps = clamp(uint(ceil(sqrt(2.0 * bulge_px))), 1u, stands[stand].subdivision);
  for (uint chunk = 0u; chunk < quad.base.chunk_count; ++chunk) {
    Chunk own = chunks[stands[stand].first_chunk + quad.base.first_chunk + chunk];
    uint queue = stands[stand].first_leaf_queue + 4u * own.material + (steps > 1u ? 2u : 0u) + pass.phase;
    for (uint first = 0u; first < own.vertices_triangles >> 16u; first += triangles_a_part(steps)) {
      item.part = pack_part(chunk, steps, first);
      uint place = append(queue, item);
#ifdef WRITES_INDICES
      LeafPart part = leaf_part(own, item.part);
      IndexRange range = reserve_triangles(queue, place, leaf_vertex_bits, part.triangle_count);
      for (uint index = 0u; index < range.triangles; ++index) put_triangle(range, index, part_triangle(stand, part, index));
#endif
    }
  }
}
#else
void queue_children(Item item, uint stand, QuadLeaf quad, float distance_m) {
  uint queue = stands[stand].first_walk_queue + 2u * (quad.node.height - 1u) + pass.phase;
  uint first = reserve(queue, quad.node.child_count);
  for (uint child = 0u; child < quad.node.child_count; ++child) {
    put(queue, first + child, Item(item.tree, quad.node.first_child + child, item.fade, item.part));
  }
}
#endif

// Returns whether the quad is drawn, and then leaves in `item.part` where its own share of the pixels ends.
// Culling follows the view being drawn. The size follows the LOD camera, and is taken at rest so that no level flickers.
bool walk(inout Item item, uint stand, QuadLeaf quad) {
  Tree tree = trees[item.tree];
#ifdef ONE_LEAF
  if (frame.season.drop > 0.0 && leaf_size(season_of(frame.season, crowns[stand], tree.random), quad.leaf.order) == 0.0) return false;
#endif
  uint deferred = stands[stand].first_walk_queue + 2u * quad.node.height + 1u;
  vec4 sphere = vec4(quad.node.centre, quad.node.radius);
#ifdef PUSHED
  sphere = vec4(pushed_point(tree, quad.node.joint, sphere.xyz), sphere.w) + following(tree, item.index);
  // The trunk bends a point by its height at rest.
  if (frame.wind.strength != vec3(0.0)) sphere.w += abs(sphere.y - quad.node.centre.y);
#endif
  if (!survives_culling(item, tree, stand, sphere, deferred)) return false;

  vec3 ray = quad.node.centre - lod_eye_of(tree, item.part);
  float distance_m = length(ray);
  float size_px = 2.0 * (length(cross(quad.node.tangent, ray)) + length(cross(quad.node.binormal, ray))) * pass.focal_px / dot(ray, ray);
  float kept = max(distance_m > quad.node.radius ? share_kept(stand, size_px / stands[stand].threshold_px) : 0.0, item.fade);
  if (kept < 1.0 && pass.repeats == 0u) queue_children(Item(item.tree, item.index, kept, item.part), stand, quad, distance_m);
  item.part = floatBitsToUint(kept);
  return kept > item.fade;
}
