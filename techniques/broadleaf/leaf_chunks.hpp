#pragma once

#include <vector>

#include "core/tree/prototype.hpp"
#include "techniques/broadleaf/gpu_data.hpp"

namespace forestlod::broadleaf {

/// The base leaves' triangles, cut to fit a mesh workgroup.
struct LeafChunks {
  std::vector<Chunk> chunks;
  std::vector<ChunkVertex> vertices;
  /// Three bytes each: corners, counted from the chunk's first vertex.
  std::vector<uint32_t> triangles;
  /// The most that any chunk has.
  uint32_t max_vertices = 1;
  uint32_t max_triangles = 1;

  /// Appends one base leaf's chunks.
  void add(const Mesh& base_leaf);

  static void fields(auto& self, auto& visit) {
    visit(self.chunks, self.vertices, self.triangles, self.max_vertices, self.max_triangles);
  }
};

}  // namespace forestlod::broadleaf
