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

// From low down, tall trees hide the others.
Surface merged_trees(uint look, vec3 position, float level) {
  vec3 to_eye = normalize(frame.eye - position);
  Surface found = Surface(position, vec3(0.0), vec3(0.0), vec3(0.0), 0.0, 0.0, level);
  float total = 1e-30;
  for (uint index = 0u; index < sampled_trees; ++index) {
    uint number = sampled_tree(look, index);
    Tree tree = trees[number];
    Crown crown = crowns[tree_stands[number]];
    FarLook far = stands[tree_stands[number]].far;
    vec2 weights = far_cover_m2(number, drop_of(number)) * pow(crown.height_m * tree.scale + 0.01, 4.0 - 4.0 * abs(to_eye.y));
    float weight = weights.x + weights.y;
    total += weight;
    found.leaf_share += weights.x;
    found.albedo += weights.x * in_season(albedo_in(far.leaves.look), 0.5, false, crown, tree) +
                    weights.y * in_season(albedo_in(far.wood.look), unpackUnorm4x8(far.wood.look).a, true, crown, tree);
    found.normal += weight * turn_to_world(tree, visible_normal(unpack_splat(0u, far.leaves.shape), turn_to_tree(tree, to_eye)));
    found.outward.y += weight * clamp(((position.y - tree.position.y) / tree.scale - crown.centre.y) * crown.inverse_radii.y, -0.5, 0.7);
    found.translucency += weight * crown.translucency;
  }
  return Surface(position, found.albedo / total, found.normal / total, 0.6 * to_eye + found.outward / total, found.translucency / total,
                 found.leaf_share / total, level);
}

// Some of one tree's leaves or wood, or a piece of one leaf.
Surface part_of_a_tree(Item item, uint part, vec3 position, float level) {
  uint kind = kind_in(item.part);
  Tree tree = trees[item.tree];
  uint stand = tree_stands[item.tree];
  Crown crown = crowns[stand];
  uint splat_index = low_in(item.part) + part;
  vec4 rotation = vec4(0.0, 0.0, 0.0, 1.0);
  vec4 colour_tone = vec4(1.0);
  if (kind == run_kind) {
    PackedLeaf stored = Leaves(stands[stand].leaves).at[item.index + (part >> base_splat_bits)];
    PlacedLeaf leaf = unpack_leaf(stored, stands[stand].leaf_range);
    rotation = leaf.rotation;
    colour_tone = vec4(unpackUnorm4x8(stored.colour_order).rgb, turn_order(order_of(stored)));
    splat_index = Bases(stands[stand].bases).at[leaf.base].first_splat + (part & ((1u << base_splat_bits) - 1u));
  }
  PackedSplat stored = Splats(stands[stand].splats).at[splat_index];
  float tone = kind == run_kind ? colour_tone.a : unpackUnorm4x8(stored.look).a;
  vec3 to_eye = rotate(vec4(-rotation.xyz, rotation.w), turn_to_tree(tree, normalize(frame.eye - position)));

  vec3 at_rest = turn_to_tree(tree, position - tree.position) / tree.scale;
#ifdef WIND
  at_rest -= trunk_displacement(gust_on(frame.wind, crown, tree), crown, at_rest.y);
#endif
  return Surface(position, in_season(albedo_in(stored.look) * colour_tone.rgb, tone, kind == wood_kind, crown, tree),
                 turn_to_world(tree, rotate(rotation, visible_normal(unpack_splat(0u, stored.shape), to_eye))), crown_outward(tree, crown, at_rest),
                 crown.translucency, kind == wood_kind ? 0.0 : 1.0, level);
}

Surface surface() {
  uvec2 mark = own_mark();
  gl_FragDepth = depth_of_mark(mark.y);
  Item item = items[item_of_mark(mark)];
  vec3 position = position_at(depth_of_mark(mark.y));
  float level = float(level_in(item.part));
  if (kind_in(item.part) == forest_kind) return merged_trees(Splats(forest.splats).at[low_in(item.part) + part_of_mark(mark)].look, position, level);
  return part_of_a_tree(item, part_of_mark(mark), position, level);
}
