#pragma once

#include <span>
#include <vector>

#include "core/tree/import/model.hpp"

namespace forestlod {

/// The leaves that are welded to one connected piece of wood, as lists of the mesh's triangles. They are told by their
/// texture or colour, and by hanging from a narrow foot, as moss does not.
std::vector<std::vector<uint32_t>> find_welded_leaves(const Mesh& mesh, std::span<const uint32_t> piece,
                                                      const SourceMaterial& material, float tree_size);

}  // namespace forestlod
