#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/json.hpp"

namespace forestlod {

enum class Unit { m, dm, cm, mm, km, ft, in, degrees };
inline constexpr std::array<std::string_view, 8> unit_names{"m", "dm", "cm", "mm", "km", "ft", "in", "degrees"};

/// Of any unit but degrees.
double metres_in(Unit unit);

/// What a scene says about a stem map's file. What it leaves out is found from the file.
struct StemOptions {
  /// An empty name says that there is no such column.
  std::optional<std::string> x;
  std::optional<std::string> y;
  std::optional<std::string> species;
  std::optional<std::string> height;
  std::optional<std::string> diameter;
  std::optional<Unit> position_unit;
  std::optional<Unit> height_unit;
  std::optional<Unit> diameter_unit;
  std::optional<char> decimal_mark;
  std::optional<std::vector<std::string>> skip_codes;
};

/// The keys of a scene's entry that only a stem map has.
inline constexpr std::array<std::string_view, 5> stem_map_keys{"columns", "units", "decimal_mark", "skip_codes",
                                                               "codes"};

/// Adds what `entry` says. It must agree with what other entries said of the same file.
void read_stem_options(const JsonNode& entry, StemOptions& options);
Json stem_options_to_json(const StemOptions& options);
/// The properties for `stem_map_keys`.
Json stem_map_schema();

/// A list of species codes, in lower case. They may be written as whole numbers.
std::vector<std::string> read_codes(const JsonNode& list);

}  // namespace forestlod
