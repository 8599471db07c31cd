#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

// Files are told by their extension, in any letter case.

namespace forestlod {

bool is_model_file(const std::filesystem::path& file);
bool is_gltf(const std::filesystem::path& file);

/// For the file of a program whose own format cannot be read: what it is, and what to export from it.
std::optional<std::string_view> export_advice(const std::filesystem::path& file);

/// Throws InputError unless it is a model file.
void require_model_file(const std::filesystem::path& file);

}  // namespace forestlod
