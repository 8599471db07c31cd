#include "core/tree/import/level_parts.hpp"

#include <assimp/scene.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/tree/import/limits.hpp"
#include "core/tree/import/own_lods.hpp"

namespace forestlod {
namespace {

using Parts = std::vector<const Part*>;

constexpr size_t most_billboard_faces = 32;

size_t faces_of(const Part& part) { return part.instances.size() * part.mesh->mNumFaces; }

/// A word that is in the names of the finest level, as in "LeafBillboards_LOD0", marks no level.
void number_the_billboards(std::span<Part> parts, Notes& notes) {
  if (std::ranges::none_of(parts, &Part::is_billboard)) return;
  std::set<int> lods;
  for (const Part& part : parts) {
    if (part.lod) lods.insert(*part.lod);
  }
  if (lods.empty() && !std::ranges::all_of(parts, &Part::is_billboard))
    notes.emplace_back("no mesh has a LOD in its name, so those named as billboards are drawn with the rest");
  const bool marks_no_level = lods.empty() || std::ranges::any_of(parts, [&](const Part& part) {
                                return part.is_billboard && part.lod == *lods.begin();
                              });
  for (Part& part : parts) {
    if (marks_no_level) part.is_billboard = false;
    if (!part.is_billboard || part.lod) continue;
    part.lod = *lods.rbegin() + 1;
    notes.push_back(fmt::format("\"{}\" is taken for the last level", part.node->mName.C_Str()));
  }
}

/// In "Oak" and "Oak_LOD1" the first is a level; in "Trunk" and "Leaves_LOD1", which has more faces, it is not.
void number_the_finest(std::span<Part> parts, Notes& notes) {
  std::map<std::optional<int>, size_t> faces;
  for (const Part& part : parts) faces[part.lod] += faces_of(part);
  if (faces.contains(0) || !faces.contains(1) || faces[std::nullopt] <= faces[1]) return;
  for (Part& part : parts) part.lod = part.lod.value_or(0);
  notes.emplace_back("the meshes with no LOD in their names are taken for LOD 0");
}

glm::vec3 size_of(const Parts& parts) {
  Box box;
  for (const Part* part : parts) {
    for (const glm::mat4x3& instance : part->instances) {
      const glm::mat4 model_from_mesh = glm::mat4(part->model_from_node) * glm::mat4(instance);
      for (const aiVector3D& point : std::span(part->mesh->mVertices, part->mesh->mNumVertices))
        box.add(glm::vec3(model_from_mesh * glm::vec4(point.x, point.y, point.z, 1)));
    }
  }
  return box.size();
}

/// By its names, or as a few faces of one material that are as long as the whole tree and half as wide.
bool is_lone_billboard(const Parts& own, const Parts& tree) {
  if (std::ranges::all_of(own, &Part::is_billboard)) return true;
  size_t faces = 0;
  for (const Part* part : own) faces += faces_of(*part);
  const auto differs = [&](const Part* part) {
    return part->mesh->mMaterialIndex != own.front()->mesh->mMaterialIndex;
  };
  if (faces > most_billboard_faces || std::ranges::any_of(own, differs)) return false;
  const glm::vec3 whole = size_of(tree);
  const glm::vec3 share = size_of(own) / whole;
  const int longest = whole.x > std::max(whole.y, whole.z) ? 0 : whole.y > whole.z ? 1 : 2;
  return share[longest] > 0.85F && std::max(share[(longest + 1) % 3], share[(longest + 2) % 3]) > 0.5F;
}

/// Those of `finer` with a key that `own` lacks. None if `own` has a new key, since that may stand for any of them.
std::optional<Parts> lacking_by(const auto& key_of, const Parts& own, const Parts& finer) {
  using Keys = std::set<decltype(key_of(own.front()))>;
  Keys own_keys;
  Keys finer_keys;
  for (const Part* part : own) own_keys.insert(key_of(part));
  for (const Part* part : finer) finer_keys.insert(key_of(part));
  if (!std::ranges::includes(finer_keys, own_keys)) return std::nullopt;
  Parts lacking = finer;
  std::erase_if(lacking, [&](const Part* part) { return own_keys.contains(key_of(part)); });
  return lacking;
}

Parts lacking_parts(const Parts& own, const Parts& finer) {
  const auto material = [](const Part* part) { return part->mesh->mMaterialIndex; };
  const auto name = [&](const Part* part) { return std::pair(lod_family(part->node->mName.C_Str()), material(part)); };
  if (const std::optional<Parts> by_name = lacking_by(name, own, finer)) return *by_name;
  return lacking_by(material, own, finer).value_or(Parts());
}

void note_carried(const Parts& carried, int lod, Notes& notes) {
  constexpr size_t most_names = 5;
  std::set<std::string_view> names;
  for (const Part* part : carried) names.insert(part->node->mName.C_Str());
  const bool has_more = names.size() > most_names;
  if (has_more) names.erase(std::next(names.begin(), most_names), names.end());
  notes.push_back(fmt::format("LOD {} has no mesh for some parts, which carry on from \"{}\"{}", lod,
                              fmt::join(names, "\", \""), has_more ? " and others" : ""));
}

}  // namespace

std::vector<LevelParts> split_into_levels(std::span<Part> parts, std::string_view source, Notes& notes) {
  number_the_billboards(parts, notes);
  number_the_finest(parts, notes);
  Parts shared;
  std::map<int, Parts> numbered;
  for (const Part& part : parts) (part.lod ? numbered[*part.lod] : shared).push_back(&part);
  if (parts.empty()) return {};
  if (numbered.empty()) return {LevelParts{shared}};
  check_model_limit(numbered.size(), max_authored_levels, "LODs", source);
  if (numbered.size() > 1 && !shared.empty())
    notes.emplace_back("some meshes have no LOD in their names, so every level has them but a billboard");

  std::vector<LevelParts> levels;
  Parts finer;
  for (auto& [lod, own] : numbered) {
    if (!levels.empty() && is_lone_billboard(own, levels.front().parts)) {
      levels.push_back({own, std::ranges::all_of(own, &Part::is_billboard)});
      continue;
    }
    if (const Parts carried = lacking_parts(own, finer); !carried.empty()) {
      note_carried(carried, lod, notes);
      own.insert(own.end(), carried.begin(), carried.end());
    }
    finer = own;
    own.insert(own.end(), shared.begin(), shared.end());
    std::ranges::sort(own);
    levels.push_back({own});
  }
  return levels;
}

}  // namespace forestlod
