#include "techniques/broadleaf/leaf_chunks.hpp"

#include <fmt/format.h>
#include <meshoptimizer.h>

#include <bit>

#include "core/base/error.hpp"
#include "core/render/packed_mesh.hpp"

namespace forestlod::broadleaf {

void LeafChunks::add(const Mesh& base_leaf) {
  const std::vector<uint32_t>& indices = base_leaf.indices;
  std::vector<meshopt_Meshlet> meshlets(meshopt_buildMeshletsBound(indices.size(), chunk_limit, chunk_limit));
  std::vector<uint32_t> sources(indices.size());
  std::vector<uint8_t> corners(indices.size());
  meshlets.resize(meshopt_buildMeshletsScan(meshlets.data(), sources.data(), corners.data(), indices.data(),
                                            indices.size(), base_leaf.vertices.size(), chunk_limit, chunk_limit));
  if (meshlets.size() > 1U << (32 - tree_bits)) {
    throw Unsupported(fmt::format("one leaf has {} triangles, more than broadleaf can queue", base_leaf.triangles()));
  }

  const std::vector<PackedVertex> packed = pack_vertices(base_leaf.vertices, 0);
  for (const meshopt_Meshlet& meshlet : meshlets) {
    chunks.push_back({static_cast<uint>(vertices.size()), static_cast<uint>(triangles.size()),
                      meshlet.vertex_count | meshlet.triangle_count << 16, base_leaf.material});
    max_vertices = std::max(max_vertices, meshlet.vertex_count);
    max_triangles = std::max(max_triangles, meshlet.triangle_count);
    for (const uint32_t source : std::span(sources).subspan(meshlet.vertex_offset, meshlet.vertex_count)) {
      const PackedVertex& vertex = packed[source];
      vertices.push_back(
          {vertex.position, std::bit_cast<uint>(vertex.normal), vertex.uv, std::bit_cast<uint>(vertex.colour), 0});
    }
    for (size_t triangle = 0; triangle < meshlet.triangle_count; ++triangle) {
      const uint8_t* corner = &corners[meshlet.triangle_offset + triangle * 3];
      triangles.push_back(std::bit_cast<uint32_t>(Rgba8(corner[0], corner[1], corner[2], 0)));
    }
  }
}

}  // namespace forestlod::broadleaf
