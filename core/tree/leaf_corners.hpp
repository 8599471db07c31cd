#pragma once

#include <span>
#include <vector>

#include "core/tree/prototype.hpp"

namespace forestlod {

enum class Winding { kept, ignored };

/// The vertex at each corner of those triangles, in an order in which copies of a leaf match corner for corner: that of
/// their texture coordinates. Ties keep the mesh's order. A mirror image matches only if the winding is ignored.
std::vector<uint32_t> corners_in_uv_order(const Mesh& mesh, std::span<const uint32_t> triangles, Winding winding);

/// At most the longest distance between two of the vertices, and nearly that.
float leaf_length(std::span<const Vertex> vertices);

}  // namespace forestlod
