#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"
#include "core/tree/species/looks.hpp"
#include "core/tree/species/recipe.hpp"

namespace forestlod {

/// `game` has leaf cards and a triangle budget. `film` models every leaf and twig.
enum class Grade { game, film };
inline constexpr std::array<std::string_view, 2> grade_names{"game", "film"};

struct Species {
  std::string name = "tree";
  Crown crown;
  Recipe recipe;
  LeafLook leaf;
  BarkLook bark;
  MeshSettings mesh;
};

/// Sorted.
std::vector<std::string_view> preset_names();

/// Throws InputError, with the nearest name, when there is no such preset.
Species load_preset(std::string_view name);

/// Reads a species file, which docs/species.md describes. Throws InputError, also for one that could pass
/// `growth_limit`.
Species read_species(const JsonNode& root);

/// Every setting, with no reference to a preset. `read_species` reads it back exactly.
Json species_to_json(const Species& species);

}  // namespace forestlod
