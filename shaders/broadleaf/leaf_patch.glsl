// A part of a whole leaf, as a patch for material_surface.glsl. The flat shape is cut, rounded, and only then curled.
#include "shaders/broadleaf/leaf_parts.glsl"
#include "shaders/common/curl.glsl"
#include "shaders/common/material_point.glsl"

layout(location = 0) out MaterialPoint OUTPUTS(point);
ADDRESSED(ChunkVertices, ChunkVertex, 16);

const uint patch_vertex_bits = leaf_vertex_bits;

struct Patch {
  Item item;
  PlacedLeaf leaf;
  vec3 stalk;
  LeafPart part;
  uint vertex_count;
  uint triangle_count;
};

Patch load_patch(Item item) {
  uint base;
  PlacedLeaf leaf = load_leaf(pass.stand, item.index, base);
  base += stands[pass.stand].first_base;
  LeafPart part = leaf_part(chunks[stands[pass.stand].first_chunk + bases[base].first_chunk + chunk_of(item.part)], item.part);
  return Patch(item, leaf, bases[base].stalk, part, part.vertex_count, part.triangle_count);
}

uvec3 patch_triangle(Patch shown, uint index) { return part_triangle(pass.stand, shown.part, index); }

struct ShapePoint {
  vec3 position;
  vec3 normal;  // Curled already, so that it is blended as the source's is.
  vec2 uv;
  vec3 colour;
  vec3 outline;
};

ShapePoint source_point(Patch shown, uint index) {
  ChunkVertex vertex = ChunkVertices(stands[pass.stand].chunk_vertices).at[shown.part.chunk.first_vertex + index];
  return ShapePoint(vertex.position, curled_normal(vertex.position, unpackSnorm4x8(vertex.normal).xyz, shown.leaf.angles), vertex.uv,
                    unpackUnorm4x8(vertex.colour).rgb, unpackSnorm4x8(vertex.outline).xyz);
}

#ifdef SUBDIVIDED
// How an edge of the outline leaves `from`, less its chord: a term of a cubic Hermite curve.
vec3 departure(ShapePoint from, ShapePoint to) {
  vec3 chord = to.position - from.position;
  return from.outline == vec3(0.0) ? vec3(0.0) : from.outline * (sign(dot(from.outline, chord)) * length(chord)) - chord;
}

// Two triangles get the same point on the edge that they share: their sums differ only by zeros and by the order of two terms.
ShapePoint shape_point(Patch shown, uint index) {
  uint steps = shown.part.steps;
  uint word = source_triangle(pass.stand, shown.part, index / vertices_a_triangle(steps));
  uint within = index % vertices_a_triangle(steps);
  uint row = uint(sqrt(2.0 * float(within) + 0.5) - 0.5);
  uint along = within - row * (row + 1u) / 2u;
  vec3 weights = vec3(steps - row, row - along, along) / float(steps);
  uvec3 indices = unpack_triangle(word);
  ShapePoint corners[3] = {source_point(shown, indices.x), source_point(shown, indices.y), source_point(shown, indices.z)};
  vec3 front = cross(corners[1].position - corners[0].position, corners[2].position - corners[0].position);
  front *= inversesqrt(max(dot(front, front), 1e-30));
  precise vec3 flat_point = vec3(0.0);
  precise vec3 bulge = vec3(0.0);
  ShapePoint blend = ShapePoint(vec3(0.0), vec3(0.0), vec2(0.0), vec3(0.0), vec3(0.0));
  for (uint from = 0u; from < 3u; ++from) {
    uint to = (from + 1u) % 3u;
    flat_point += corners[from].position * weights[from];
    blend.normal += corners[from].normal * weights[from];
    blend.uv += corners[from].uv * weights[from];
    blend.colour += corners[from].colour * weights[from];
    if (((word >> (24u + from)) & 1u) == 0u) continue;
    vec3 swell = (departure(corners[from], corners[to]) * weights[from] + departure(corners[to], corners[from]) * weights[to]) * (weights[from] * weights[to]);
    // The two faces of a modelled leaf may be cut differently. Each keeps to its own side.
    bulge += swell + front * (length(swell) * weights[(from + 2u) % 3u]);
  }
  blend.position = flat_point + bulge;
  return blend;
}
#else
#define shape_point source_point
#endif

vec4 patch_vertex(Patch shown, uint index, uint slot) {
  ShapePoint own = shape_point(shown, index);
  PlacedLeaf leaf = shown.leaf;
  vec3 position = on_tree(leaf, curled(own.position, leaf.angles));
  Tree tree = trees[shown.item.tree];
  tree.fade = shown.item.fade > 0.0 ? -shown.item.fade : 1.0;
  MaterialPoint made;
  vec4 clip = mesh_vertex(tree, leaf.joint, position, vec4(position - on_tree(leaf, shown.stalk), leaf.order),
                          rotate(leaf.rotation, own.normal) * sign(leaf.scale), own.uv, vec4(own.colour * leaf.colour, 1.0), 0.0, made);
  AT(point, slot) = made;
  return clip;
}
