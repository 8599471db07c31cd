#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace forestlod {

/// The number in a name such as "Oak_LOD2", "oak-lod_2.001" or "LOD2".
std::optional<int> lod_number(std::string_view name);

/// What the names of a part's levels share: "oak" for all of "Oak", "Oak_LOD2" and "Oak_LOD3_Billboard".
std::string lod_family(std::string_view name);
/// Whether it holds "billboard", "impostor" or "imposter".
bool names_billboard(std::string_view name);

/// `file` and those of its family beside it, by their numbers. One with no number stands in for a missing LOD 0, or
/// comes last if it is a billboard.
std::vector<std::filesystem::path> lod_files(const std::filesystem::path& file);
/// Those that are named as `file` is up to a number that its family lacks, and otherwise after it.
std::vector<std::filesystem::path> stray_lod_files(const std::filesystem::path& file);

}  // namespace forestlod
