// One thread a run of leaves. Marks each with as many of its base's splats as its size needs, or queues its triangles.
#include "shaders/common/quaternion.glsl"
#include "shaders/common/traversal/clusters.glsl"
#include "shaders/common/traversal/culling.glsl"
#include "shaders/leaf_splats/sight.glsl"

// A leaf of fewer splats is marked sooner than it is culled.
const uint culled_splats = 16u;

void main() {
  if (THREAD_INDEX >= source_length()) return;
  Item item = source_item(THREAD_INDEX);
  Tree tree = trees[item.tree];
  uint stand = tree_stands[item.tree];
  Nodes nodes = Nodes(stands[stand].nodes);
  Splats splats = Splats(stands[stand].splats);
  Leaves leaves = Leaves(stands[stand].leaves);
  Bases bases = Bases(stands[stand].bases);
  LeafRange range = stands[stand].leaf_range;
  Sight sight = sight_of(tree);
  uint marked = marked_item(THREAD_INDEX);
  Crown crown = crowns[stand];
  Season season = season_of(frame.season, crown, tree.random);
  Gust gust = gust_on(frame.wind, crown, tree);

  for (uint offset = 0u; offset < low_in(item.part); ++offset) {
    PackedLeaf stored_leaf = leaves.at[item.index + offset];
    PlacedLeaf leaf = unpack_leaf(stored_leaf, range);
#ifdef SEASONS
    leaf.scale *= leaf_size(season, order_of(stored_leaf));
    if (leaf.scale == 0.0) continue;
#endif
    BaseLeaf base = bases.at[leaf.base];
    uint level = base.first_node;
    while (level < base.end_node && nodes.at[level].size_m * leaf.scale > item.fade) ++level;
    bool as_triangles = level == base.end_node;
    Node node = nodes.at[min(level, base.end_node - 1u)];
    mat3 axes = mat3(rotate(leaf.rotation, vec3(1.0, 0.0, 0.0)), rotate(leaf.rotation, vec3(0.0, 1.0, 0.0)), rotate(leaf.rotation, vec3(0.0, 0.0, 1.0)));
    vec4 bounds = vec4(leaf.position, 0.0) + vec4(axes * node.bounds.xyz, node.bounds.w) * leaf.scale;

    if (as_triangles || splat_count_of(node.counts) >= culled_splats) {
      if (!survives_culling(Item(item.tree, item.index + offset, item.fade, part_of(run_kind, 1u, 1u)), tree, stand, bounds, leaf_queue + 1u)) continue;
    }
    if (as_triangles) {
      for (uint index = 0u; index < base.cluster_count; ++index) queue_cluster(Item(item.tree, base.first_cluster + index, 1.0, item.index + offset), stand, false);
      continue;
    }

    Bearing bearing = bearing_of(sight, bounds.xyz, bounds.w, gain_of(node, 0.0));
    vec3 to_eye = bearing.to_eye * axes;
    uint first_part = (offset << base_splat_bits) + node.first_splat - base.first_splat;
#ifdef WIND
    Bend bend = Bends(poses[stand]).at[leaf.joint];
#endif
    count_triangles(2u * splat_count_of(node.counts));
    for (uint index = 0u; index < splat_count_of(node.counts); ++index) {
      PackedSplat stored = splats.at[node.first_splat + index];
      Splat splat = unpack_splat(stored.place, stored.shape);
      // A piece of a leaf is square, and nothing in it hides anything else.
      splat.aspect = 1.0;
      splat.width = width_of_code(63u);
      vec3 centre = bounds.xyz + axes * (splat.centre * bounds.w);
#ifdef WIND
      centre = swayed(gust, crown, bend, centre + flutter(gust, leaf.position, centre - leaf.position, axes * base.normal));
#endif
      mark_splat(sight, bearing, centre, splat, footprint_of(splat, to_eye, 1.0, false), marked, first_part + index);
    }
  }
}
