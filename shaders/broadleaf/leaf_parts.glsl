// A whole leaf is drawn in parts: each chunk of its shape, or close up a run of a chunk's triangles, each cut into
// `steps` squared.
#pragma once
#include "shaders/broadleaf/buffers.glsl"

const uint leaf_vertex_bits = 8u;

struct LeafPart {
  Chunk chunk;
  uint steps;
  uint first_triangle;  // Of the chunk's.
  uint vertex_count;
  uint triangle_count;
};

uint triangles_a_part(uint steps) { return patch_triangles / (steps * steps); }
uint vertices_a_triangle(uint steps) { return (steps + 1u) * (steps + 2u) / 2u; }
uint pack_part(uint chunk, uint steps, uint first_triangle) { return (chunk << 12u) | (steps << 8u) | first_triangle; }
uint chunk_of(uint part) { return part >> 12u; }

LeafPart leaf_part(Chunk chunk, uint part) {
  uint steps = (part >> 8u) & 15u;
  uint first = part & 255u;
  uint count = min((chunk.vertices_triangles >> 16u) - first, triangles_a_part(steps));
  return LeafPart(chunk, steps, first, steps == 1u ? chunk.vertices_triangles & 65535u : count * vertices_a_triangle(steps), count * steps * steps);
}

// Three corners, and in the high byte a bit for each edge that is on the outline.
uint source_triangle(uint stand, LeafPart part, uint index) {
  return Words(stands[stand].chunk_triangles).at[part.chunk.first_triangle + part.first_triangle + index];
}

// A cut triangle's vertices and triangles lie in rows from its first corner: 1, 2, 3 and so on, and 1, 3, 5.
uvec3 part_triangle(uint stand, LeafPart part, uint index) {
  if (part.steps == 1u) return unpack_triangle(source_triangle(stand, part, index));
  uint within = index % (part.steps * part.steps);
  uint row = uint(sqrt(float(within) + 0.5));
  uint along = within - row * row;
  uint above = index / (part.steps * part.steps) * vertices_a_triangle(part.steps) + row * (row + 1u) / 2u + along / 2u;
  return along % 2u == 0u ? uvec3(above, above + row + 1u, above + row + 2u) : uvec3(above, above + row + 2u, above + 1u);
}
