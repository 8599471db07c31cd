#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/tree/import/material_choices.hpp"
#include "core/tree/import/material_report.hpp"
#include "core/tree/import/model_files.hpp"
#include "core/tree/prototype.hpp"

namespace forestlod {

struct ImportOptions {
  /// Scales the tree to this height, in place of a guess at the file's unit.
  std::optional<float> height_m;
  MaterialChoices materials;
};

struct ImportedTree {
  Prototype prototype;
  /// The model's own coarser LODs, finest first, in the prototype's space.
  std::vector<Prototype> levels;
  /// Of the prototype.
  std::vector<MaterialReport> materials;
  /// Whole lines for the user: what was guessed, missing or left out.
  std::vector<std::string> notes;
  std::vector<FileLookup> lookups;
};

/// Reads a model into tree space, tells its leaves from its wood, and reduces them to base leaves and copies.
/// Throws InputError when the file, or the texture that cuts out its leaves, is missing or damaged, or
/// when `options` names a material that it lacks.
ImportedTree import_tree(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace forestlod
