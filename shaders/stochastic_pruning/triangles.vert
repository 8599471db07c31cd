// Three vertices a leaf. Reads the leaf's record and an instance table; feeds triangle_surface.glsl.
// With KEEP_CONTRAST, colour and normal move toward their means as the leaf grows.
#include "shaders/common/deform.glsl"
#include "shaders/common/instance_table.glsl"
#include "shaders/stochastic_pruning/cut.glsl"
#include "shaders/stochastic_pruning/triangle_point.glsl"

layout(location = 0) out TrianglePoint point;
invariant gl_Position;

struct Leaf {
  vec3 centre;
  float size_m;
  float rank;
  vec3 along;
  vec3 across;
  vec3 albedo;
  float swap_step;
  vec3 to_neighbours;
  float order;
  vec3 mean_albedo;
  vec3 normal;
  uint joint;
};

vec4 halves(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }

vec3 albedo_of(uint word) {
  vec3 root = unpackUnorm4x8(word).rgb;
  return root * root;
}

Leaf unpacked(PackedLeaf record) {
  uvec4 a = record.centre_size_rank;
  uvec4 b = record.axes_colour;
  uvec4 c = record.neighbourhood_normal;
  vec2 size_root_rank = unpackHalf2x16(a.w);
  vec4 axes = halves(b.xy);
  vec4 shift_order = halves(c.xy);
  return Leaf(uintBitsToFloat(a.xyz), size_root_rank.x, size_root_rank.y * size_root_rank.y, axes.xyz,
              vec3(axes.w, unpackHalf2x16(b.z)), albedo_of(b.w), float(b.w >> 24u), shift_order.xyz, shift_order.w,
              albedo_of(c.z), unpackSnorm4x8(c.w).xyz, (c.z >> 24u) | (c.w >> 24u << 8u));
}

// The mean of the normals that the eye sees, each turned to face it. It is shorter than 1 if they differ.
vec3 mean_normal(vec3 to_eye) {
  vec3 sum = mat3(rule.normal_moments_x, rule.normal_moments_y, rule.normal_moments_z) * to_eye;
  // For normals that point every way, the mean cosine is the root of 3/4 of the mean square.
  return sum * inversesqrt(max(0.75 * dot(sum, to_eye), dot(sum, sum)) + 1e-12);
}

void main() {
  Tree tree = instance_tree();
  Leaf leaf = unpacked(leaves[uint(VERTEX_INDEX) / 3u]);
  float cut_m = cut_on(tree);
  float pruning_cut_m = min(cut_m, rule.last_cut_m);
  float f = drawn_fraction(leaf.size_m, pruning_cut_m);
  float knot = knot_at(pruning_cut_m, rule.first_cut_m, rule.knots_per_octave);
  Correction correction = between(rule.knots[uint(knot)], rule.knots[uint(knot) + 1u], fract(knot));
  float area = is_swapped(cut_m, leaf.swap_step) ? area_factor(f, leaf.rank) * correction.gain : 0.0;

#ifdef KEEP_CONTRAST
  float contrast = contrast_at(f);
#else
  const float contrast = 1.0;
#endif
  vec3 albedo = mix(leaf.mean_albedo, leaf.albedo, contrast) * tree.tint;
#ifdef SEASONS
  // A survivor that stands for leaves of many orders thins and turns as they do on average.
  Season season = season_of(frame.season, crown, tree.random);
  float own_share = contrast_at(min(f * rule.leaves_per_order, 1.0));
  float own_size = leaf_size(season, leaf.order);
  area *= season.drop < 1.0 ? mix(1.0 - equivalent_drop(season), own_size * own_size, own_share) : 0.0;
  albedo = turned(albedo * spring_tint(season, crown), leaf_turn(season, crown, mix(0.5, turn_order(leaf.order), own_share)));
#endif

  vec3 centre = moved(leaf.centre, leaf.to_neighbours, f, leaf.rank, rule.crown_centre, correction);
  vec3 offset = corner_offset(leaf.along, leaf.across, uint(VERTEX_INDEX) % 3u) * sqrt(area);
  vec3 position = deform(tree, leaf.joint, centre + offset);
  vec3 to_eye = turn_to_tree(tree, normalize(frame.eye - position));
  vec3 facing = dot(leaf.normal, to_eye) < 0.0 ? -leaf.normal : leaf.normal;
  // The LOD view counts the doublings of the leaf's length, from 1.
  float level = 1.0 + floor(-0.5 * log2(f));
  point = TrianglePoint(position, turn_to_world(tree, mix(mean_normal(to_eye), facing, contrast)),
                        crown_outward(tree, crown, centre + offset), vec4(albedo, level));
  gl_Position = area > 0.0 ? frame.clip_from_world * vec4(position, 1.0) : nowhere;
}
