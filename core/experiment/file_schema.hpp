#pragma once

#include <array>

#include "core/render/technique.hpp"

namespace forestlod {

enum class FileKind { any, species, scene, path, experiment };
inline constexpr std::array<std::string_view, 5> file_kind_names{"any", "species", "scene", "path", "experiment"};

/// A JSON Schema (draft 7) for editors. The loaders check more, such as limits and the order of a recipe.
Json file_schema(FileKind kind, const Registry& registry);

}  // namespace forestlod
