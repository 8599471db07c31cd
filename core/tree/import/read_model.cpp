#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/tree/export_gltf.hpp"
#include "core/tree/import/assimp_scene.hpp"
#include "core/tree/import/file_checks.hpp"
#include "core/tree/import/level_parts.hpp"
#include "core/tree/import/read_mesh.hpp"
#include "core/tree/import/tissue.hpp"

namespace forestlod {
namespace {

/// Past this, a float's steps are a thousandth of a unit.
constexpr double far_units = 1e4;

struct Verdict {
  std::optional<Tissue> tissue;
  std::string reason;
};

Verdict by_name(std::string_view name, std::string_view whose) {
  const std::optional<Tissue> tissue = tissue_named(name);
  if (!tissue) return {};
  return {tissue, fmt::format("{} name says {}", whose, *tissue == Tissue::leaf ? "leaves" : "wood")};
}

Verdict verdict_on_material(const std::string& name, const MaterialChoices& choices) {
  if (std::ranges::count(choices.leaves, name) > 0) return {Tissue::leaf, R"(it is among the "leaf_materials")"};
  if (std::ranges::count(choices.wood, name) > 0) return {Tissue::wood, R"(it is among the "wood_materials")"};
  return by_name(name, "its");
}

Verdict verdict_on_part(const Part& part, const Verdict& on_material) {
  // An object of several materials may be the whole tree, whatever it is called.
  if (on_material.tissue || part.node->mNumMeshes > 1) return on_material;
  const Verdict on_node = by_name(part.node->mName.C_Str(), "a node's");
  return on_node.tissue ? on_node : by_name(part.mesh->mName.C_Str(), "a mesh's");
}

/// From the node's extras, where `grow` writes it. assimp has one type for each size of whole number.
size_t triangles_a_leaf(const aiNode& node) {
  uint64_t wide = 0;
  int32_t narrow = 0;
  if (node.mMetaData == nullptr) return 0;
  if (node.mMetaData->Get(triangles_a_leaf_key, wide)) return wide;
  return node.mMetaData->Get(triangles_a_leaf_key, narrow) ? static_cast<size_t>(std::max(narrow, 0)) : 0;
}

std::optional<float> declared_unit_m(const aiScene& scene) {
  float fbx_unit_cm = 0;
  if (scene.mMetaData == nullptr || !scene.mMetaData->Get("UnitScaleFactor", fbx_unit_cm)) return std::nullopt;
  return fbx_unit_cm / 100;
}

/// Nodes may put a tree at its place on a map.
glm::dvec3 origin_near(const Part& part) {
  const glm::dvec3 place = (part.model_from_node * glm::dmat4(glm::mat4(part.instances.front())))[3];
  return glm::length(place) > far_units ? place : glm::dvec3(0);
}

/// Makes levels of the parts of one file, and reads each material once.
class LevelReader {
 public:
  LevelReader(const MaterialFiles& files, const MtlFiles& mtls, const MaterialChoices& choices, Notes& notes)
      : files_(files), mtls_(mtls), choices_(choices), notes_(notes), source_(files.files.model().string()) {}

  Model read(const LevelParts& level, glm::dvec3 origin) {
    Model model{.declared_unit_m = declared_unit_m(files_.scene), .origin = origin, .is_billboard = level.is_billboard};
    std::map<unsigned, Surface> surfaces;
    size_t left_out = 0;
    for (const Part* part : level.parts) left_out += add(*part, origin, surfaces[part->mesh->mMaterialIndex]);
    for (auto& [index, surface] : surfaces) {
      if (surface.triangles() == 0) continue;
      surface.material = source_material(index);
      if (surface.lacks_uvs && surface.material.has_pictures()) do_without_uvs(surface);
      model.surfaces.push_back(std::move(surface));
    }
    if (left_out > 0) notes_.push_back(fmt::format("{} lines or points are left out", left_out));
    return model;
  }

 private:
  struct Known {
    Verdict verdict;
    UvMapping mapping;
    std::optional<size_t> gltf_index;
    std::optional<SourceMaterial> material;
  };

  const Known& known_of(const Part& part) {
    const auto [entry, is_new] = known_.try_emplace(part.mesh->mMaterialIndex);
    const aiMaterial& material = *files_.scene.mMaterials[entry->first];
    if (is_new) {
      entry->second = {verdict_on_material(material.GetName().C_Str(), choices_),
                       read_uv_mapping(material, files_.files.model()), part.gltf_material};
    }
    return entry->second;
  }

  const SourceMaterial& source_material(unsigned index) {
    Known& known = known_.at(index);
    if (!known.material) {
      const aiMaterial& material = *files_.scene.mMaterials[index];
      const auto bound = choices_.textures.find(material.GetName().C_Str());
      known.material = read_material({material, known.gltf_index, known.verdict.tissue,
                                      bound != choices_.textures.end() ? bound->second : BoundMaps()},
                                     files_, notes_);
      if (!known.material->names_texture) known.material->lost_definition = mtls_.loss_of(known.material->name);
    }
    return *known.material;
  }

  void do_without_uvs(Surface& surface) {
    notes_.push_back(fmt::format("material \"{}\": {}", surface.material.name,
                                 surface.has_uvs
                                     ? "some of its meshes have no texture coordinates, and show one texel"
                                     : "it has no texture coordinates, and gets its texture's mean colour"));
    if (!surface.has_uvs) surface.material = plain_material(surface.material);
  }

  /// Returns how many of its faces are not triangles.
  size_t add(const Part& part, glm::dvec3 origin, Surface& surface) {
    const Known& known = known_of(part);
    const auto [tissue, reason] = verdict_on_part(part, known.verdict);
    if (tissue) surface.add_reason(reason);
    Mesh& into = !tissue ? surface.undecided : *tissue == Tissue::leaf ? surface.leaves : surface.wood;
    if (&into == &surface.leaves) surface.triangles_a_leaf = into.indices.empty() ? triangles_a_leaf(*part.node) : 0;

    glm::dmat4 near_from_node = part.model_from_node;
    near_from_node[3] -= glm::dvec4(origin, 0);
    std::vector<glm::mat4x3> transforms;
    transforms.reserve(part.instances.size());
    for (const glm::mat4x3& instance : part.instances)
      transforms.emplace_back(glm::mat4(near_from_node * glm::dmat4(glm::mat4(instance))));
    Mesh mesh = read_mesh(*part.mesh, known.mapping, source_);
    (part.mesh->HasTextureCoords(0) ? surface.has_uvs : surface.lacks_uvs) |= mesh.triangles() > 0;
    const size_t others = part.mesh->mNumFaces - mesh.triangles();
    if (!append_copies(std::move(mesh), transforms, into)) {
      throw InputError(
          fmt::format("{}: mesh \"{}\": a coordinate is not a finite number", source_, part.mesh->mName.C_Str()));
    }
    return others * transforms.size();
  }

  MaterialFiles files_;
  const MtlFiles& mtls_;
  const MaterialChoices& choices_;
  Notes& notes_;
  std::string source_;
  std::map<unsigned, Known> known_;
};

/// As Unreal exports them.
bool is_collision_hull(const Part& part) {
  const std::string_view prefix = std::string_view(part.node->mName.C_Str()).substr(0, 4);
  return prefix == "UCX_" || prefix == "UBX_" || prefix == "UCP_" || prefix == "USP_";
}

void note_unused_meshes(const aiScene& scene, std::span<const Part> parts, Notes& notes) {
  std::set<const aiMesh*> used;
  for (const Part& part : parts) used.insert(part.mesh);
  if (used.size() < scene.mNumMeshes)
    notes.push_back(fmt::format("{} meshes are on no node, and are left out", scene.mNumMeshes - used.size()));
}

}  // namespace

std::vector<Model> read_model(ModelFiles& files, const MaterialChoices& choices, Notes& notes) {
  const std::string source = files.model().string();
  const auto [gltf, mtls] = check_model_file(files, choices, notes);
  const std::unique_ptr<aiScene> scene = read_with_assimp(files, notes);
  std::vector<Part> parts = list_parts(*scene, gltf ? &gltf->outline : nullptr, source);
  note_unused_meshes(*scene, parts, notes);
  if (const size_t hulls = std::erase_if(parts, is_collision_hull); hulls > 0)
    notes.push_back(fmt::format("{} meshes are named as collision hulls, and are left out", hulls));

  LevelReader reader({*scene, files, gltf ? &gltf->file : nullptr}, mtls, choices, notes);
  std::vector<Model> levels;
  for (const LevelParts& of_level : split_into_levels(parts, source, notes)) {
    Model level = reader.read(of_level, origin_near(parts.front()));
    if (!level.surfaces.empty()) levels.push_back(std::move(level));
  }
  std::ranges::move(files.stand_ins(), std::back_inserter(notes));
  if (levels.empty())
    throw InputError(fmt::format("{}: the model has no triangles; export the tree as a mesh", source));
  return levels;
}

}  // namespace forestlod
