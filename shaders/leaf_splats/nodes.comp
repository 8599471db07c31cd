// One thread a queued node. Marks its splats. With FOREST the nodes are the forest's.
#include "shaders/leaf_splats/far_look.glsl"
#include "shaders/leaf_splats/sight.glsl"

void main() {
  if (THREAD_INDEX >= source_length()) return;
  Item item = source_item(THREAD_INDEX);
#ifdef FOREST
  Tree tree = unmoved;
  Node node = Nodes(forest.nodes).at[item.index];
  Splats splats = Splats(forest.splats);
#else
  Tree tree = trees[item.tree];
  uint stand = tree_stands[item.tree];
  Node node = Nodes(stands[stand].nodes).at[item.index];
  Splats splats = Splats(stands[stand].splats);
#ifdef WIND
  Crown crown = crowns[stand];
  Gust gust = gust_on(frame.wind, crown, tree);
  Bend bend = Bends(poses[stand]).at[node.joint];
#endif
#endif
  bool is_wood = kind_in(item.part) == wood_kind;
  float left = kind_in(item.part) == crown_kind ? 1.0 - drop_of(item.tree) : 1.0;
  Sight sight = sight_of(tree);
  Bearing bearing = bearing_of(sight, node.bounds.xyz, node.bounds.w, gain_of(node, 1.0 - left));
  uint marked = marked_item(THREAD_INDEX);
  count_triangles(2u * splat_count_of(node.counts));

  for (uint index = 0u; index < splat_count_of(node.counts); ++index) {
    PackedSplat stored = splats.at[node.first_splat + index];
    Splat splat = unpack_splat(stored.place, stored.shape);
    vec3 centre = node.bounds.xyz + splat.centre * node.bounds.w;
#if defined(FOREST) && defined(SEASONS)
        left = share_left(stored.look);
#elif !defined(FOREST) && defined(WIND)
    centre = swayed(gust, crown, bend, centre);
#endif
    mark_splat(sight, bearing, centre, splat, footprint_of(splat, bearing.to_eye, left, is_wood), marked, index);
  }
}
