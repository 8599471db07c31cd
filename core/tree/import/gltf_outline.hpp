#pragma once

#include "core/tree/import/gltf_file.hpp"

namespace forestlod {

/// What assimp does not hand on of a glTF's nodes.
struct GltfOutline {
  struct Node {
    std::vector<size_t> children;
    /// The material of each primitive of its mesh.
    std::vector<std::optional<size_t>> materials;
    /// From EXT_mesh_gpu_instancing: the node's space from the mesh's. Empty without it.
    std::vector<glm::mat4x3> instances;
  };

  /// The file's, then one more whose children are the roots of its scene.
  std::vector<Node> nodes;
  /// Those that no node of the scene shows.
  size_t unused_meshes = 0;
};

/// Throws InputError for an extension that changes how meshes are stored, for nodes that are not a tree, and for counts
/// over the limits. It reads no buffer until those have passed.
GltfOutline read_gltf_outline(const GltfFile& file);

}  // namespace forestlod
