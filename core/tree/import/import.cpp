#include "core/tree/import/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

size_t triangles_of(const SourceLevel& level) {
  size_t triangles = 0;
  for (const Surface& surface : level.model.surfaces) triangles += surface.triangles();
  return triangles;
}

/// Some tools number their LODs from the coarsest up.
void put_finest_first(std::vector<SourceLevel>& levels) {
  const auto is_finer = [](const SourceLevel& a, const SourceLevel& b) {
    return a.model.is_billboard != b.model.is_billboard ? b.model.is_billboard : triangles_of(a) > triangles_of(b);
  };
  if (std::ranges::is_sorted(levels, is_finer)) return;
  std::vector<size_t> counts(levels.size());
  std::ranges::transform(levels, counts.begin(), triangles_of);
  std::ranges::stable_sort(levels, is_finer);
  levels.front().notes.push_back(fmt::format(
      "by their numbers its LODs have {} triangles, so they are sorted, finest first", fmt::join(counts, ", ")));
}

std::vector<SourceLevel> levels_in(const fs::path& file, const MaterialChoices& choices,
                                   std::vector<FileLookup>& lookups) {
  ModelFiles files(file);
  Notes notes;
  std::vector<SourceLevel> levels;
  for (Model& model : read_model(files, choices, notes)) levels.push_back({std::move(model), file});
  std::ranges::copy(files.lookups(), std::back_inserter(lookups));
  put_finest_first(levels);
  levels.front().notes.insert(levels.front().notes.begin(), notes.begin(), notes.end());
  return levels;
}

/// From the nodes of the first file if it has LODs; else one from each file.
std::vector<SourceLevel> read_levels(const fs::path& given, const MaterialChoices& choices,
                                     std::vector<FileLookup>& lookups) {
  const std::vector<fs::path> family = lod_files(given);
  check_model_limit(family.size(), max_authored_levels, "LODs", given.string());
  std::vector<SourceLevel> levels;
  for (const fs::path& file : family) {
    std::vector<SourceLevel> own = levels_in(file, choices, lookups);
    Notes& notes = own.front().notes;
    if (own.size() > 1 && levels.empty()) {
      if (family.size() > 1) notes.emplace_back("its nodes hold its LODs, so the files of LODs beside it are not read");
      levels = std::move(own);
      break;
    }
    if (own.size() > 1) notes.emplace_back("only the finest of the LODs in this file is used");
    own.front().model.is_billboard = names_billboard(file.stem().string());
    levels.push_back(std::move(own.front()));
  }
  put_finest_first(levels);
  for (const fs::path& stray : stray_lod_files(given)) {
    levels.front().notes.push_back(fmt::format(
        "{} is not read as one of its LODs, since the names differ after the number", stray.filename().string()));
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

void note_lost_tissue(const Prototype& finest, const Prototype& level, Notes& notes) {
  if (level.wood.empty() && !finest.wood.empty()) notes.emplace_back("it has no wood, unlike the finest level");
  if (level.leaves.empty() && !finest.leaves.empty()) notes.emplace_back("it has no leaves, unlike the finest level");
  if (!level.wood.empty() && finest.wood.empty()) notes.emplace_back("it has wood, unlike the finest level");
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
  std::optional<ModelPlacement> placement;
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
    const bool is_billboard = model.is_billboard;
    Prototype level = make_prototype(std::move(model), source, notes).prototype;
    if (!is_billboard) note_lost_tissue(tree.prototype, level, notes);
    for (const Prototype& finer : tree.levels) share_materials(finer, level);
    share_materials(tree.prototype, level);
    tree.levels.push_back(std::move(level));
  }
  tree.notes = notes_of(levels);
  return tree;
}

}  // namespace forestlod
