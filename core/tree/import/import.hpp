#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/tree/prototype.hpp"

namespace forestlod {

struct ImportOptions {
  /// Scales the tree to this height, in place of a guess at the file's unit.
  std::optional<float> height_m;
  /// The names of materials that are taken for leaves, and for wood, whatever they look like.
  std::vector<std::string> leaf_materials;
  std::vector<std::string> wood_materials;
};

struct ImportedTree {
  Prototype prototype;
  /// Whole lines for the user: what was guessed, missing or left out.
  std::vector<std::string> notes;
};

/// Reads a model into tree space, tells its leaves from its wood, and reduces them to base leaves and copies.
/// Throws InputError when the file, or the texture that cuts out its leaves, is missing or damaged, or
/// when `options` names a material that it lacks.
ImportedTree import_tree(const std::filesystem::path& file, const ImportOptions& options);

/// By its extension.
bool is_model_file(const std::filesystem::path& file);

}  // namespace forestlod
