#include "core/tree/import/parts.hpp"

#include <assimp/scene.h>
#include <fmt/format.h>

#include <glm/gtc/type_ptr.hpp>

#include "core/base/error.hpp"
#include "core/tree/import/limits.hpp"
#include "core/tree/import/own_lods.hpp"

namespace forestlod {
namespace {

struct Visit {
  const aiNode* node;
  const GltfOutline::Node* twin;
  glm::dmat4 model_from_parent{1};
  std::optional<int> lod;
  bool is_billboard = false;
  size_t depth = 0;
};

/// assimp keeps a glTF's nodes in their order, and adds a root unless there is just one.
const GltfOutline::Node* twin_of_root(const GltfOutline* outline) {
  if (outline == nullptr) return nullptr;
  const GltfOutline::Node& top = outline->nodes.back();
  return top.children.size() == 1 ? &outline->nodes[top.children.front()] : &top;
}

}  // namespace

std::vector<Part> list_parts(const aiScene& scene, const GltfOutline* outline, std::string_view source) {
  static const glm::mat4x3 in_place(1);
  std::vector<Part> parts;
  std::vector<Visit> visits;
  size_t faces = 0;
  if (scene.mRootNode != nullptr) visits.push_back({scene.mRootNode, twin_of_root(outline)});
  for (size_t i = 0; i < visits.size(); ++i) {
    const auto [node, twin, model_from_parent, inherited_lod, under_billboard, depth] = visits[i];
    if (twin != nullptr && (twin->children.size() != node->mNumChildren || twin->materials.size() != node->mNumMeshes))
      throw InputError(fmt::format("{}: node \"{}\" is damaged; export the file again", source, node->mName.C_Str()));
    check_node_depth(depth, source);
    const glm::dmat4 model_from_node =
        model_from_parent * glm::dmat4(glm::transpose(glm::make_mat4(node->mTransformation[0])));
    // An OBJ's root has the name of its file.
    const std::string_view name = depth > 0 || twin != nullptr ? node->mName.C_Str() : "";
    const std::optional<int> named = lod_number(name);
    const bool is_billboard = under_billboard || names_billboard(name);
    const std::optional<int> lod = named ? named : inherited_lod;
    for (unsigned index = 0; index < node->mNumMeshes; ++index) {
      const aiMesh* mesh = scene.mMeshes[node->mMeshes[index]];
      Part part{node, mesh, model_from_node, {&in_place, 1}, lod ? lod : lod_number(mesh->mName.C_Str())};
      part.is_billboard = is_billboard || names_billboard(mesh->mName.C_Str());
      if (twin != nullptr) part.gltf_material = twin->materials[index];
      if (twin != nullptr && !twin->instances.empty()) part.instances = twin->instances;
      faces += part.instances.size() * mesh->mNumFaces;
      parts.push_back(part);
    }
    for (unsigned index = 0; index < node->mNumChildren; ++index) {
      visits.push_back({node->mChildren[index], twin != nullptr ? &outline->nodes[twin->children[index]] : nullptr,
                        model_from_node, lod, is_billboard, depth + 1});
    }
  }
  check_model_limit(faces, max_model_triangles, "triangles", source);
  return parts;
}

}  // namespace forestlod
