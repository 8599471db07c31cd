// `surface()` for the splat that marked this sample, of any kind and any stand.
#include "shaders/common/quaternion.glsl"
#include "shaders/common/traversal/seen.glsl"
#include "shaders/leaf_splats/far_look.glsl"

bool is_own() { return own_mark().y != 0u; }

vec3 albedo_in(uint look) {
  vec3 root = unpackUnorm4x8(look).rgb;
  return root * root;
}

// `tone` is the leaves' turn order, or the wood's crown shade.
vec3 in_season(vec3 albedo, float tone, bool is_wood, Crown crown, Tree tree) {
  albedo *= tree.tint;
#ifdef SEASONS
  Season season = season_of(frame.season, crown, tree.random);
  albedo = is_wood ? albedo * shade_lifted(season, tone) : turned(albedo * spring_tint(season, crown), leaf_turn(season, crown, tone));
#endif
  return albedo;
}

Surface surface() {
  uvec2 mark = own_mark();
  gl_FragDepth = depth_of_mark(mark.y);
  Item item = items[item_of_mark(mark)];
  uint kind = kind_in(item.part);
  uint splat_index = low_in(item.part) + part_of_mark(mark);
  // Trees that share a splat all look like one of them.
  if (kind == forest_kind) item.tree = Splats(forest.splats).at[splat_index].look;
  Tree tree = trees[item.tree];
  uint stand = tree_stands[item.tree];
  Crown crown = crowns[stand];

  Surface found;
  found.position = position_at(depth_of_mark(mark.y));
  found.translucency = crown.translucency;
  found.leaf_share = kind == wood_kind ? 0.0 : 1.0;
  found.level = float(level_in(item.part));
  vec3 to_eye = turn_to_tree(tree, normalize(frame.eye - found.position));
  vec3 at_rest = turn_to_tree(tree, found.position - tree.position) / tree.scale;
#ifdef WIND
  if (kind != forest_kind) at_rest -= trunk_displacement(gust_on(frame.wind, crown, tree), crown, at_rest.y);
#endif
  found.outward = crown_outward(tree, crown, at_rest);

  vec4 rotation = vec4(0.0, 0.0, 0.0, 1.0);
  vec4 colour_tone = vec4(1.0);
  if (kind == run_kind) {
    PackedLeaf stored = Leaves(stands[stand].leaves).at[item.index + (part_of_mark(mark) >> base_splat_bits)];
    PlacedLeaf leaf = unpack_leaf(stored, stands[stand].leaf_range);
    rotation = leaf.rotation;
    colour_tone = vec4(unpackUnorm4x8(stored.colour_order).rgb, turn_order(order_of(stored)));
    splat_index = Bases(stands[stand].bases).at[leaf.base].first_splat + (part_of_mark(mark) & ((1u << base_splat_bits) - 1u));
  }
  PackedSplat stored;
  if (kind == forest_kind) stored = stands[stand].far.leaves;
  else stored = Splats(stands[stand].splats).at[splat_index];

  float tone = kind == run_kind ? colour_tone.a : unpackUnorm4x8(stored.look).a;
  found.albedo = in_season(albedo_in(stored.look) * colour_tone.rgb, tone, kind == wood_kind, crown, tree);
  vec3 own_normal = visible_normal(unpack_splat(0u, stored.shape), rotate(vec4(-rotation.xyz, rotation.w), to_eye));
  found.normal = turn_to_world(tree, rotate(rotation, own_normal));

  if (kind == forest_kind) {
    vec2 cover_m2 = far_cover_m2(stand, drop_of(item.tree));
    found.leaf_share = cover_m2.x / max(cover_m2.x + cover_m2.y, 1e-12);
    uint wood = stands[stand].far.wood.look;
    found.albedo = mix(in_season(albedo_in(wood), unpackUnorm4x8(wood).a, true, crown, tree), found.albedo, found.leaf_share);
    found.outward = turn_to_world(tree, 0.6 * to_eye) + vec3(0.0, clamp(found.outward.y, -0.5, 0.7), 0.0);
  }
  return found;
}
