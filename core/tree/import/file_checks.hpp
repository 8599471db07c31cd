#pragma once

#include <set>

#include "core/tree/import/gltf_outline.hpp"
#include "core/tree/import/model.hpp"

namespace forestlod {

/// A glTF as the importer itself reads it, beside assimp.
struct Gltf {
  GltfFile file;
  GltfOutline outline;
};

/// What became of the MTL files of an OBJ.
struct MtlFiles {
  std::set<std::string> missing;
  std::set<std::string> found;
  /// The materials that the OBJ uses, and those that its MTL files define.
  std::set<std::string> used;
  std::set<std::string> defined;

  /// Why nothing is known of a material that an MTL should have defined.
  std::optional<std::string> loss_of(const std::string& material) const;
};

struct CheckedFile {
  std::optional<Gltf> gltf;
  MtlFiles mtls;
};

/// All that can be checked before assimp reads the model: that it is there, whole, and within the limits that its size
/// and its headers and its images' reveal. Throws InputError. The result refers to `files`.
CheckedFile check_model_file(ModelFiles& files, const MaterialChoices& choices, Notes& notes);

}  // namespace forestlod
