#pragma once

#include <filesystem>

#include "core/tree/species/species.hpp"

namespace forestlod {

bool is_arbaro_file(const std::filesystem::path& file);

/// Reads one of Arbaro's XML species files. Throws InputError, also for one that could pass `growth_limit`.
Species read_arbaro(const std::filesystem::path& file);

}  // namespace forestlod
