#pragma once

#include <vector>

#include "core/tree/prototype.hpp"
#include "techniques/broadleaf/gpu_data.hpp"

namespace forestlod::broadleaf {

/// The flat shapes' triangles, cut to fit a patch.
struct LeafChunks {
  std::vector<Chunk> chunks;
  std::vector<ChunkVertex> vertices;
  /// As `source_triangle` reads them.
  std::vector<uint32_t> triangles;

  /// Appends one shape's chunks. Unless its material cuts its outline, that is rounded in close-ups, but for its
  /// sharp corners. Returns about how far the rounding moves an edge.
  float add(const Mesh& shape, const Material& material);

  static void fields(auto& self, auto& visit) { visit(self.chunks, self.vertices, self.triangles); }
};

}  // namespace forestlod::broadleaf
