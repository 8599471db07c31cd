// A quad of one tree, as a patch for quad_surface.glsl.
#include "shaders/broadleaf/quad.glsl"
#include "shaders/common/baked_point.glsl"
#include "shaders/common/deform.glsl"
#include "shaders/common/hash.glsl"

layout(location = 0) out BakedPoint OUTPUTS(point);
layout(location = 2) flat out BakedQuad OUTPUTS(flat_part);
#ifdef DEPTH_OFFSET
layout(location = 6) flat out vec3 OUTPUTS(depth_axis);
#endif
layout(binding = 3) uniform sampler2D albedo_atlas;

const uint patch_vertex_bits = 2u;

struct Patch {
  Item item;
  QuadLeaf quad;
};

Patch load_patch(Item item) { return Patch(item, load_quad(pass.stand, item.index)); }

// What makes a level cover as much as its leaves from this height in the sky. Under 4, to ride in the level's fraction.
float gain_toward(vec3 viewer, uint height, Tree tree) {
  float place = asin(min(abs(normalize(viewer).y), 1.0)) * (float(gain_elevations - 1u) / 1.5708);
  uint below = min(uint(place), gain_elevations - 2u);
  uint first = min(height, max_gain_heights - 1u) * 2u * gain_elevations + below;
  vec2 gains = vec2(stands[pass.stand].gains[first], stands[pass.stand].gains[first + 1u]);
#ifdef SEASONS
  first += gain_elevations;
  gains = mix(gains, vec2(stands[pass.stand].gains[first], stands[pass.stand].gains[first + 1u]),
              min(equivalent_drop(season_of(frame.season, crown, tree.random)) / sparse_drop, 1.0));
#endif
  return mix(gains[0], gains[1], place - float(below));
}

vec4 patch_vertex(Patch shown, uint corner, uint slot) {
  Tree tree = trees[shown.item.tree];
  Node node = shown.quad.node;
  vec2 uv = vec2(corner & 1u, corner >> 1u);
  vec3 position = node.centre + node.tangent * (2.0 * uv.x - 1.0) + node.binormal * (2.0 * uv.y - 1.0);
  vec3 normal = normalize(cross(node.tangent, node.binormal));
#ifdef ONE_LEAF
  PlacedLeaf leaf = shown.quad.leaf;
  vec3 stalk = on_tree(leaf, shown.quad.base.stalk);
  vec3 from_stalk = (position - stalk) * leaf_size_on(tree, leaf.order);
  position = stalk + from_stalk + flutter_on(tree, stalk, from_stalk, normal);
#else
  const PlacedLeaf leaf = PlacedLeaf(vec3(0.0), 1.0, vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec3(1.0), 0u, 0.0);
#endif
  vec3 world = deform(tree, node.joint, position);
  vec4 turn = leaf.rotation;
#ifdef PUSHED
  world += turn_to_world(tree, following(tree, shown.item.index).xyz) * tree.scale;
  turn = compose(push_on(tree, node.joint).turn, turn);
#endif
  uint texels = stands[pass.stand].cell_texels;
  AT(point, slot) = BakedPoint(vec4(world, uv.x * float(texels)), vec4(crown_outward(tree, crown, position), uv.y * float(texels)));
  if (corner == 0u) {
    uint columns = uint(textureSize(albedo_atlas, 0).x) / texels;
    // Both ends of its share of the pixels, which are 1024ths.
    float shares = 2048.0 * 1024.0 * shown.item.fade + 1024.0 * uintBitsToFloat(shown.item.part);
    AT(flat_part, slot) = BakedQuad(vec4(shown.quad.cell % columns, shown.quad.cell / columns, 1.0, 1.0) * float(texels),
                                    compose(world_from_tree(tree), turn),
                                    vec4(leaf.colour * tree.tint, seed_of(tree.random, shown.item.index * 16u + node.height)),
                                    vec4(float(node.height + 1u) + 0.25 * gain_toward(frame.eye - world, node.height, tree), shares, tree.random, leaf.order));
#ifdef DEPTH_OFFSET
    AT(depth_axis, slot) = turn_to_world(tree, pushed_direction(tree, node.joint, normal)) * (sign(leaf.scale) * node.radius * tree.scale);
#endif
  }
  return frame.clip_from_world * vec4(world, 1.0);
}
