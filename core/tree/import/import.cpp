#include "core/tree/import/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/error.hpp"
#include "core/tree/import/formats.hpp"
#include "core/tree/import/limits.hpp"
#include "core/tree/import/make_prototype.hpp"
#include "core/tree/import/own_lods.hpp"
#include "core/tree/import/placement.hpp"
#include "core/tree/import/tissue.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;

struct SourceLevel {
  Model model;
  fs::path file;
  Notes notes;
};

/// From the nodes of the finest file if it has LODs; else one from each file.
std::vector<SourceLevel> read_levels(const fs::path& given, const MaterialChoices& choices,
                                     std::vector<FileLookup>& lookups) {
  const std::vector<fs::path> family = lod_files(given);
  check_model_limit(family.size(), max_authored_levels, "LODs", given.string());
  std::vector<SourceLevel> levels;
  for (const fs::path& file : family) {
    ModelFiles files(file);
    Notes notes;
    std::vector<Model> models = read_model(files, choices, notes);
    std::ranges::copy(files.lookups(), std::back_inserter(lookups));
    const bool has_chain = models.size() > 1;
    if (has_chain && !levels.empty()) {
      notes.emplace_back("only the finest of the LODs in this file is used");
      models.resize(1);
    }
    if (has_chain && levels.empty() && family.size() > 1)
      notes.emplace_back("its nodes hold its LODs, so the files of LODs beside it are not read");
    for (Model& model : models) levels.push_back({std::move(model), file, std::exchange(notes, {})});
    if (models.size() > 1) break;
  }
  if (levels.size() > 1) {
    levels.front().notes.push_back(fmt::format(
        "it has {} LODs of its own; the finest is the source, and `authored` draws them all", levels.size()));
  }
  return levels;
}

void check_names(const MaterialChoices& choices, std::span<const SourceLevel> levels, const fs::path& file) {
  std::set<std::string_view> used;
  for (const SourceLevel& level : levels) {
    for (const Surface& surface : level.model.surfaces) used.insert(surface.material.name);
  }
  const auto check = [&](std::string_view key, const std::string& name) {
    if (used.contains(name)) return;
    throw InputError(fmt::format("{}: {}: {}", file.string(), key,
                                 unknown_name("material", name, std::vector(used.begin(), used.end()))));
  };
  for (const std::string& name : choices.leaves) check("leaf_materials", name);
  for (const std::string& name : choices.wood) check("wood_materials", name);
  for (const auto& [name, maps] : choices.textures) check("textures", name);
}

/// An opaque material's mips depend on the mesh, so each level would otherwise upload the same image again.
void share_materials(const Prototype& finer, Prototype& level) {
  for (Material& material : level.materials) {
    const auto same = std::ranges::find_if(finer.materials, [&](const Material& other) {
      return other.name == material.name && other.tissue == material.tissue && other.cutout == material.cutout &&
             other.albedo.mips[0].pixels == material.albedo.mips[0].pixels;
    });
    if (same != finer.materials.end()) material.albedo = same->albedo;
  }
}

void note_unlike_leaves(const Prototype& prototype, Notes& notes) {
  if (leaves_repeat(prototype.leaves.size(), prototype.base_leaves.size())) return;
  notes.push_back(
      fmt::format("its leaves differ in shape, normals or texture coordinates: {} leaves need {} base leaves",
                  prototype.leaves.size(), prototype.base_leaves.size()));
}

/// Each note once, after the name of its file and the number of its level.
std::vector<std::string> notes_of(std::span<const SourceLevel> levels) {
  std::vector<std::string> lines;
  std::set<std::string_view> said;
  for (size_t number = 0; number < levels.size(); ++number) {
    for (const std::string& note : levels[number].notes) {
      if (!said.insert(note).second) continue;
      lines.push_back(fmt::format("{}: {}{}", levels[number].file.filename().string(),
                                  number > 0 ? fmt::format("level {}: ", number) : "", note));
    }
  }
  return lines;
}

}  // namespace

ImportedTree import_tree(const fs::path& file, const ImportOptions& options) {
  require_model_file(file);
  if (options.height_m && !(std::isfinite(*options.height_m) && *options.height_m > 0)) {
    throw InputError(fmt::format("{}: the height must be over 0 m, not {}", file.string(), *options.height_m));
  }
  ImportedTree tree;
  std::vector<SourceLevel> levels = read_levels(file, options.materials, tree.lookups);
  check_names(options.materials, levels, file);
  std::optional<Placement> placement;
  for (auto& [model, own_file, notes] : levels) {
    const std::string source = own_file.string();
    sort_by_looks(model, notes);
    if (!placement) {
      placement = place_in_tree_space(model, options.height_m, source, notes);
      MadePrototype made = make_prototype(std::move(model), source, notes);
      tree.prototype = std::move(made.prototype);
      tree.prototype.name = own_file.stem().string();
      tree.materials = std::move(made.materials);
      note_unlike_leaves(tree.prototype, notes);
      continue;
    }
    place_like(*placement, model, source, notes);
    Prototype level = make_prototype(std::move(model), source, notes).prototype;
    for (const Prototype& finer : tree.levels) share_materials(finer, level);
    share_materials(tree.prototype, level);
    tree.levels.push_back(std::move(level));
  }
  tree.notes = notes_of(levels);
  return tree;
}

}  // namespace forestlod
