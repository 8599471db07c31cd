#pragma once

#include "core/tree/import/parts.hpp"

namespace forestlod {

struct LevelParts {
  /// In the order of the file.
  std::vector<const Part*> parts;
  bool is_billboard = false;
};

/// The parts that each LOD draws, in the order of the LODs' numbers. Gives a number to those that need one.
/// Throws InputError, starting with `source`, where there are too many LODs.
std::vector<LevelParts> split_into_levels(std::span<Part> parts, std::string_view source, Notes& notes);

}  // namespace forestlod
