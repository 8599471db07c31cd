#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace forestlod {

/// The number in a name such as "Oak_LOD2", "oak-lod_2.001" or "LOD2".
std::optional<int> lod_number(std::string_view name);

/// `file` and those beside it whose names differ only in the LOD's number and in letter case, finest first. One with no
/// number stands in for a missing LOD 0.
std::vector<std::filesystem::path> lod_files(const std::filesystem::path& file);

}  // namespace forestlod
