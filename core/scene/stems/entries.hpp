#pragma once

#include <span>

#include "core/scene/planting_spec.hpp"

namespace forestlod {

/// An entry of a scene's `trees` whose `positions` is a file.
struct StemEntry {
  JsonNode node;
  Planting* planting = nullptr;
};

/// Reads each file once, and deals its rows to its entries by their `codes`. An entry without them takes the rest.
/// Gives notes on what was guessed or left out. `has_grid` says that the terrain has coordinates of its own.
std::vector<std::string> deal_stems(std::span<const StemEntry> entries, bool has_grid);

/// The `trees` of a scene that is this file alone, with a preset for each species that the table names.
Json entries_for_stem_map(const std::filesystem::path& file);

}  // namespace forestlod
