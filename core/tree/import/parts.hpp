#pragma once

#include "core/tree/import/gltf_outline.hpp"
#include "core/tree/import/model.hpp"

struct aiMesh;   // NOLINT(readability-identifier-naming)
struct aiNode;   // NOLINT(readability-identifier-naming)
struct aiScene;  // NOLINT(readability-identifier-naming)

namespace forestlod {

/// One use of a mesh by a node.
struct Part {
  const aiNode* node;
  const aiMesh* mesh;
  glm::dmat4 model_from_node;
  /// The node's space from the mesh's, for each copy. Never empty.
  std::span<const glm::mat4x3> instances;
  /// From the nearest name that has one: the node's, an ancestor's or the mesh's.
  std::optional<int> lod;
  /// Whether any of those names says billboard or impostor.
  bool is_billboard = false;
  std::optional<size_t> gltf_material;
};

/// `outline` is null but for a glTF. Throws InputError, starting with `source`, past the limits.
std::vector<Part> list_parts(const aiScene& scene, const GltfOutline* outline, std::string_view source);

}  // namespace forestlod
