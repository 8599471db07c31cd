#pragma once

#include "core/tree/import/gltf_file.hpp"
#include "core/tree/import/model.hpp"

struct aiMaterial;  // NOLINT(readability-identifier-naming)
struct aiScene;     // NOLINT(readability-identifier-naming)

namespace forestlod {

/// Which of a mesh's texture coordinates a material uses, and how.
struct UvMapping {
  unsigned channel = 0;
  /// From assimp's coordinates, where v = 0 is the bottom row.
  glm::mat3x2 image_from_mesh{1, 0, 0, -1, 0, 1};

  bool operator==(const UvMapping&) const = default;
};

UvMapping read_uv_mapping(const aiMaterial& material, const std::filesystem::path& model_file);

/// Where a model's images may be.
struct MaterialFiles {
  const aiScene& scene;
  ModelFiles& files;
  /// Null in the other formats.
  const GltfFile* gltf;
};

struct MaterialInput {
  const aiMaterial& material;
  std::optional<size_t> gltf_index;
  std::optional<Tissue> tissue;
  BoundMaps bound;
};

/// Loads its textures too. One that is missing gets a note. A damaged colour or opacity map throws InputError.
SourceMaterial read_material(const MaterialInput& input, const MaterialFiles& files, Notes& notes);

/// With its mean colour in place of its maps.
SourceMaterial plain_material(const SourceMaterial& material);

}  // namespace forestlod
