#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.hpp"
#include "core/tree/level_budgets.hpp"
#include "core/tree/species/bound_textures.hpp"
#include "core/tree/species/controls.hpp"
#include "core/tree/species/looks.hpp"
#include "core/tree/species/recipe.hpp"
#include "core/tree/timber.hpp"

namespace forestlod {

/// `game` has leaf cards and a triangle budget. `film` models every leaf and twig.
enum class Grade { game, film };
inline constexpr std::array<std::string_view, 2> grade_names{"game", "film"};

struct Species {
  std::string name = "tree";
  Controls controls;
  Crown crown;
  Recipe recipe;
  LeafLook leaf;
  BarkLook bark;
  Timber wood;
  MeshSettings mesh;
  LevelBudgets lods;
  BoundTextures textures;
};

/// The objects of a species file whose keys are all settings, bound to `species`. The ops' settings come from
/// `Op::params`.
std::vector<ParamSection> species_sections(Species& species);

/// Sorted.
std::vector<std::string_view> preset_names();

/// Throws InputError, with the nearest name, when there is no such preset.
Species load_preset(std::string_view name);

/// Reads a species file, which docs/species.md describes. Throws InputError, also for one that could pass
/// `growth_limit`.
Species read_species(const JsonNode& root);

/// `key` is a control's name, `SECTION.SETTING` or `ops.OP.SETTING`. Call `check_growth_limits` after the last. Throws
/// at `value`'s place.
void set_species_value(Species& species, std::string_view key, const JsonNode& value);

/// Throws InputError at `place` if some seed could pass `growth_limit`.
void check_growth_limits(const Species& species, const JsonNode& place);

/// Every setting, with no reference to a preset. `read_species` reads it back exactly.
Json species_to_json(const Species& species);

}  // namespace forestlod
