#pragma once

#include <memory>

#include "core/tree/import/model.hpp"

struct aiScene;  // NOLINT(readability-identifier-naming)

namespace forestlod {

/// The model as assimp reads it, with its polygons cut into triangles, whose indices are not yet checked.
/// Throws InputError where assimp fails, or drops faces.
std::unique_ptr<aiScene> read_with_assimp(ModelFiles& files, Notes& notes);

}  // namespace forestlod
