#pragma once

#include "core/tree/import/model.hpp"

struct aiMaterial;  // NOLINT(readability-identifier-naming)
struct aiScene;     // NOLINT(readability-identifier-naming)

namespace forestlod {

/// Which of a mesh's texture coordinates a material uses, and how.
struct UvMapping {
  unsigned channel = 0;
  /// From assimp's coordinates, where v = 0 is the bottom row.
  glm::mat3x2 image_from_mesh{1, 0, 0, -1, 0, 1};
};

UvMapping read_uv_mapping(const aiMaterial& material, const std::filesystem::path& model_file);

/// Loads its textures too. One that is missing gets a note; one that is damaged throws InputError.
SourceMaterial read_material(const aiMaterial& material, std::optional<Tissue> tissue, const aiScene& scene,
                             const std::filesystem::path& model_file, Notes& notes);

}  // namespace forestlod
