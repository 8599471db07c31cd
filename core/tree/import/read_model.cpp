#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <mutex>
#include <set>

#include "core/base/error.hpp"
#include "core/image/colour.hpp"
#include "core/tree/export_gltf.hpp"
#include "core/tree/import/file_checks.hpp"
#include "core/tree/import/model.hpp"
#include "core/tree/import/read_material.hpp"
#include "core/tree/import/tissue.hpp"

namespace forestlod {
namespace {

constexpr size_t max_triangles = 50'000'000;

[[noreturn]] void fail(const std::filesystem::path& file, std::string_view problem) {
  throw InputError(fmt::format("{}: {}", file.string(), problem));
}

/// assimp tells of a missing material file, or of faces that it drops, only in its log. A process has one log.
class AssimpLog : public Assimp::LogStream {
 public:
  AssimpLog() { Assimp::DefaultLogger::create(nullptr, Assimp::Logger::NORMAL, 0)->attachStream(this, severities); }
  ~AssimpLog() override {
    Assimp::DefaultLogger::get()->detachStream(this, severities);
    Assimp::DefaultLogger::kill();
  }
  AssimpLog(const AssimpLog&) = delete;
  AssimpLog& operator=(const AssimpLog&) = delete;

  void write(const char* line) override {
    const std::string_view text(line);
    // The line is "Error, T0: message\n".
    const size_t start = text.find(": ") + 2;
    const std::string message(text.substr(start, text.find_last_not_of("\r\n") + 1 - start));
    if (message.find("out-of-range") != std::string::npos) damage = message;
    if (text.starts_with("Error") && errors.size() < max_errors) errors.push_back(message);
  }

  std::vector<std::string> errors;
  std::string damage;

 private:
  static constexpr unsigned severities = Assimp::Logger::Warn | Assimp::Logger::Err;
  static constexpr size_t max_errors = 5;
  static inline std::mutex mutex;
  std::lock_guard<std::mutex> lock_{mutex};
};

glm::vec3 to_glm(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

/// No format says where a polygon is split. Starting each at its least texture coordinate splits all copies of a
/// leaf alike.
void start_polygons_alike(const aiMesh& mesh) {
  if (!mesh.HasTextureCoords(0)) return;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices <= 3) continue;
    const std::span corners(face.mIndices, face.mNumIndices);
    const auto uv = [&](unsigned i) { return std::pair(mesh.mTextureCoords[0][i].x, mesh.mTextureCoords[0][i].y); };
    std::ranges::rotate(corners, std::ranges::min_element(corners, {}, uv));
  }
}

const aiScene& read_triangulated(Assimp::Importer& importer, const std::filesystem::path& file, Notes& notes) {
  const AssimpLog log;
  const auto require = [&](const aiScene* scene) -> const aiScene& {
    if (scene == nullptr) fail(file, fmt::format("cannot be read as a model: {}", importer.GetErrorString()));
    return *scene;
  };
  // Else a file with no mesh is given one that shows its nodes.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene& scene = require(importer.ReadFile(file.string(), 0));
  if (!log.damage.empty()) fail(file, fmt::format("the model is damaged: {}", log.damage));
  for (const std::string& error : log.errors) notes.push_back("assimp says: " + error);
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      const auto outside = [&](unsigned index) { return index >= mesh->mNumVertices; };
      if (std::ranges::any_of(std::span(face.mIndices, face.mNumIndices), outside)) {
        fail(file, fmt::format("mesh \"{}\": a face names a vertex that does not exist", mesh->mName.C_Str()));
      }
    }
    start_polygons_alike(*mesh);
  }
  return require(importer.ApplyPostProcessing(aiProcess_Triangulate));
}

/// One use of a mesh by a node.
struct Part {
  const aiMesh* mesh;
  glm::mat4 model_from_mesh;
  std::optional<Tissue> tissue;
  size_t triangles_a_leaf;
};

using Tissues = std::vector<std::optional<Tissue>>;

/// For each material: what `options` say, or else its name.
Tissues material_tissues(const aiScene& scene, const ImportOptions& options, const std::filesystem::path& file) {
  std::vector<std::string> names;
  Tissues tissues;
  for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials))
    tissues.push_back(tissue_named(names.emplace_back(material->GetName().C_Str())));
  std::set<std::string_view> used;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) used.insert(names[mesh->mMaterialIndex]);
  const auto overrule = [&](std::span<const std::string> listed, std::string_view key, Tissue tissue) {
    for (const std::string& name : listed) {
      if (!used.contains(name))
        fail(file, fmt::format("{}: {}", key, unknown_name("material", name, std::vector(used.begin(), used.end()))));
      for (size_t i = 0; i < names.size(); ++i) tissues[i] = names[i] == name ? tissue : tissues[i];
    }
  };
  overrule(options.leaf_materials, "leaf_materials", Tissue::leaf);
  overrule(options.wood_materials, "wood_materials", Tissue::wood);
  return tissues;
}

/// From the node's extras, where `grow` writes it. assimp has one type for each size of whole number.
size_t triangles_a_leaf(const aiNode& node) {
  uint64_t wide = 0;
  int32_t narrow = 0;
  if (node.mMetaData == nullptr) return 0;
  if (node.mMetaData->Get(triangles_a_leaf_key, wide)) return wide;
  return node.mMetaData->Get(triangles_a_leaf_key, narrow) ? static_cast<size_t>(std::max(narrow, 0)) : 0;
}

std::optional<Tissue> tissue_by_names(const Tissues& of_materials, const aiNode& node, const aiMesh& mesh) {
  if (const auto tissue = of_materials[mesh.mMaterialIndex]) return tissue;
  // An object of several materials may be the whole tree, whatever it is called.
  if (node.mNumMeshes > 1) return std::nullopt;
  if (const auto tissue = tissue_named(node.mName.C_Str())) return tissue;
  return tissue_named(mesh.mName.C_Str());
}

std::vector<Part> list_parts(const aiScene& scene, const Tissues& of_materials) {
  std::vector<Part> parts;
  std::vector<std::pair<const aiNode*, glm::mat4>> nodes;
  if (scene.mRootNode != nullptr) nodes.emplace_back(scene.mRootNode, glm::mat4(1));
  for (size_t i = 0; i < nodes.size(); ++i) {
    const aiNode& node = *nodes[i].first;
    const glm::mat4 model_from_node = nodes[i].second * glm::transpose(glm::make_mat4(node.mTransformation[0]));
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh* mesh = scene.mMeshes[index];
      parts.push_back({mesh, model_from_node, tissue_by_names(of_materials, node, *mesh), triangles_a_leaf(node)});
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) nodes.emplace_back(child, model_from_node);
  }
  return parts;
}

bool is_finite(glm::vec3 vector) { return std::isfinite(glm::dot(vector, vector)); }

/// Appends the part's triangles, and the vertices that they use. Returns whether all their coordinates are finite.
bool append_part(const Part& part, const UvMapping& mapping, Mesh& into) {
  const aiMesh& mesh = *part.mesh;
  const glm::mat3 linear(part.model_from_mesh);
  const glm::mat3 for_normals = glm::transpose(glm::inverse(linear));
  const aiVector3D* uvs = mesh.mTextureCoords[mesh.HasTextureCoords(mapping.channel) ? mapping.channel : 0];
  bool finite = true;
  const auto convert = [&](unsigned i) {
    Vertex vertex{.position = part.model_from_mesh * glm::vec4(to_glm(mesh.mVertices[i]), 1), .normal = glm::vec3(0)};
    if (mesh.HasNormals()) vertex.normal = normalize_or(for_normals * to_glm(mesh.mNormals[i]), vertex.normal);
    if (!is_finite(vertex.normal)) vertex.normal = glm::vec3(0);
    if (uvs != nullptr) vertex.uv = mapping.image_from_mesh * glm::vec3(uvs[i].x, uvs[i].y, 1);
    if (const aiColor4D* c = mesh.mColors[0]) vertex.colour = encode_unorm({c[i].r, c[i].g, c[i].b, 1});
    finite = finite && is_finite(vertex.position) && is_finite({vertex.uv, 0});
    return vertex;
  };
  const std::array<int, 3> order = glm::determinant(linear) < 0 ? std::array{0, 2, 1} : std::array{0, 1, 2};
  if (into.indices.empty()) {
    into.vertices.reserve(mesh.mNumVertices);
    into.indices.reserve(size_t{3} * mesh.mNumFaces);
  }
  constexpr uint32_t unseen = ~0U;
  std::vector<uint32_t> new_index(mesh.mNumVertices, unseen);
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices != 3) continue;
    for (const int corner : order) {
      uint32_t& index = new_index[face.mIndices[corner]];
      if (index == unseen) {
        index = static_cast<uint32_t>(into.vertices.size());
        into.vertices.push_back(convert(face.mIndices[corner]));
      }
      into.indices.push_back(index);
    }
  }
  return finite;
}

std::optional<float> declared_unit_m(const aiScene& scene) {
  float fbx_unit_cm = 0;
  if (scene.mMetaData == nullptr || !scene.mMetaData->Get("UnitScaleFactor", fbx_unit_cm)) return std::nullopt;
  return fbx_unit_cm / 100;
}

}  // namespace

Model read_model(const std::filesystem::path& file, const ImportOptions& options, Notes& notes) {
  check_model_file(file, notes);
  Assimp::Importer importer;
  const aiScene& scene = read_triangulated(importer, file, notes);
  const Tissues tissues = material_tissues(scene, options, file);
  const std::vector<Part> parts = list_parts(scene, tissues);
  size_t faces = 0;
  for (const Part& part : parts) faces += part.mesh->mNumFaces;
  if (faces > max_triangles) {
    fail(file, fmt::format("{} triangles is too many; export one tree of at most {}", faces, max_triangles));
  }

  std::vector<Surface> surfaces(scene.mNumMaterials);
  for (const Part& part : parts) {
    Surface& surface = surfaces[part.mesh->mMaterialIndex];
    Mesh& into = !part.tissue ? surface.undecided : *part.tissue == Tissue::leaf ? surface.leaves : surface.wood;
    if (&into == &surface.leaves) surface.triangles_a_leaf = into.indices.empty() ? part.triangles_a_leaf : 0;
    if (!append_part(part, read_uv_mapping(*scene.mMaterials[part.mesh->mMaterialIndex], file), into)) {
      fail(file, fmt::format("mesh \"{}\": a coordinate is not a finite number", part.mesh->mName.C_Str()));
    }
  }

  Model model{.declared_unit_m = declared_unit_m(scene)};
  size_t triangles = 0;
  for (size_t i = 0; i < surfaces.size(); ++i) {
    const size_t before = triangles;
    for (const Mesh* mesh : surfaces[i].meshes()) triangles += mesh->triangles();
    if (triangles == before) continue;
    surfaces[i].material = read_material(*scene.mMaterials[i], tissues[i], scene, file, notes);
    model.surfaces.push_back(std::move(surfaces[i]));
  }
  if (triangles == 0) fail(file, "the model has no triangles; export the tree as a mesh");
  if (faces > triangles) notes.push_back(fmt::format("{} lines or points are left out", faces - triangles));
  return model;
}

}  // namespace forestlod
