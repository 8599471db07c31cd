#pragma once

#include <rapidcheck.h>

#include <nlohmann/json.hpp>

#include "core/base/digest.hpp"
#include "core/base/random.hpp"
#include "core/tree/grow/skeleton.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {

inline Species species_from(std::string_view text) { return read_species(JsonNode::parse(text, "tree.json")); }

/// Of every stem up to `max_level`.
inline Digest stems_digest(const Skeleton& skeleton, uint32_t max_level = 99) {
  Hasher hasher;
  for (const Stem& stem : skeleton.stems) {
    if (stem.level <= max_level) hasher(stem.parent, stem.radius_m, stem.points);
  }
  return hasher.digest;
}

/// A small tree whose every other setting is at an end of its range, within it, or at its default.
inline Species wild_species(uint64_t seed) {
  Random random(seed);
  const auto scramble = [&](const Params& params) {
    for (const Param& param : params) {
      const uint32_t pick = random.below(6);
      if (pick > 2) continue;
      const double value = glm::mix(param.range.low, param.range.high, pick == 2 ? random.unit() : double(pick));
      if (const auto* number = std::get_if<float*>(&param.member)) **number = static_cast<float>(value);
      if (const auto* whole = std::get_if<int*>(&param.member)) **whole = static_cast<int>(value);
      if (const auto* flag = std::get_if<bool*>(&param.member)) **flag = pick == 1;
      if (const auto* choice = std::get_if<Choice>(&param.member)) {
        choice->set(random.below(static_cast<uint32_t>(choice->names.size())));
      }
    }
  };
  const auto form_of = [](auto& op) -> StemForm* {
    if constexpr (requires { op.form; }) return &op.form;
    return nullptr;
  };
  while (true) {
    Species species{.recipe = {{"a", TrunkOp{}}, {"b", LevelOp{}}, {"c", LevelOp{}}, {"d", LeavesOp{}}}};
    const std::array<OpSettings, 3> extras{ColoniseOp{}, RootsOp{}, PruneOp{}};
    species.recipe.insert(species.recipe.begin() + 1 + random.below(4), {"e", extras[seed % extras.size()]});
    for (const Params& params :
         {species.crown.params(), species.leaf.params(), species.bark.params(), species.mesh.params()}) {
      scramble(params);
    }
    for (Op& op : species.recipe) {
      scramble(op.params());
      // Counting millions of forks, only to throw the species away, is slow.
      if (StemForm* form = std::visit(form_of, op.settings);
          form != nullptr && form->split_error == SplitError::level) {
        form->segments = 1 + form->segments % 4;
      }
      if (auto* colony = std::get_if<ColoniseOp>(&op.settings)) colony->points = 1 + colony->points % 100;
    }
    const GrowthBound bound = growth_bound(species.crown, species.recipe);
    if (bound.segments < 5000 && bound.leaves < 5000 && bound.longest_stem_m <= growth_limit.longest_stem_m)
      return species;
  }
}

}  // namespace forestlod
