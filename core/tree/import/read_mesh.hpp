#pragma once

#include "core/tree/import/read_material.hpp"

struct aiMesh;  // NOLINT(readability-identifier-naming)

namespace forestlod {

/// The triangles of `mesh`, and the vertices that they use. Throws InputError, starting with `source`, where a face
/// names a vertex that does not exist.
Mesh read_mesh(const aiMesh& mesh, const UvMapping& mapping, std::string_view source);

/// Appends a copy of `mesh` for each transform. A mirrored copy is wound the other way. Returns whether all their
/// coordinates are finite.
bool append_copies(Mesh mesh, std::span<const glm::mat4x3> transforms, Mesh& into);

}  // namespace forestlod
