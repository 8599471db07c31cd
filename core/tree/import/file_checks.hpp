#pragma once

#include "core/tree/import/gltf_outline.hpp"
#include "core/tree/import/model.hpp"

namespace forestlod {

/// A glTF as the importer itself reads it, beside assimp.
struct Gltf {
  GltfFile file;
  GltfOutline outline;
};

/// All that can be checked before assimp reads the model: that it is there, whole, and within the limits that its size
/// and its headers and its images' reveal. Throws InputError. The result, which is for a glTF alone, refers to `files`.
std::optional<Gltf> check_model_file(ModelFiles& files, const MaterialChoices& choices, Notes& notes);

}  // namespace forestlod
