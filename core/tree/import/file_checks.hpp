#pragma once

#include "core/tree/import/model.hpp"

namespace forestlod {

/// Finds what assimp would pass over in silence: a cut-off OBJ, or a glTF extension that changes the geometry.
/// Throws InputError for those, and for a file that is missing or empty.
void check_model_file(const std::filesystem::path& file, Notes& notes);

bool is_gltf(const std::filesystem::path& file);

}  // namespace forestlod
