#pragma once

#include "core/tree/import/material_choices.hpp"

// The keys of a scene's entry that only a model has.

namespace forestlod {

/// Throws InputError, naming the export to use, where `path` names the file of a program such as SpeedTree.
void refuse_foreign_model(const JsonNode& path);

/// An existing file in a format that can be imported.
std::filesystem::path read_model_path(const JsonNode& path);

/// Reads `leaf_materials`, `wood_materials` and `textures`, and decodes the images. A species may have none of them.
MaterialChoices read_material_choices(const JsonNode& entry, bool is_model);
/// With absolute paths.
Json material_choices_to_json(const MaterialChoices& choices);
Json material_choices_schema();

/// Of the names, and of the pixels of every bound image.
Digest material_choices_digest(const MaterialChoices& choices);

}  // namespace forestlod
