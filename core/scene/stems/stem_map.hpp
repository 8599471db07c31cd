#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/math.hpp"
#include "core/scene/stems/options.hpp"

namespace forestlod {

struct SurveyedTree {
  /// East and north.
  glm::dvec2 position_m{0};
  /// 0 where the table gives no sizes at all.
  float height_m = 0;
  /// At breast height, in the table's unit; 0 where it is missing.
  float diameter = 0;
  uint32_t code = 0;
  uint32_t line = 0;
};

/// A survey's table of trees.
struct StemMap {
  std::vector<SurveyedTree> stems;
  /// The species column's values in lower case, with "" for a missing one. Empty if there is no such column.
  std::vector<std::string> codes;
  /// Whether longitudes and latitudes were projected, about their own middle.
  bool projected = false;
  /// What was guessed, estimated or left out.
  std::vector<std::string> notes;
};

/// Whether several columns that might be the species are an error.
enum class SpeciesColumn { needed, optional };

/// Finds the header, the separator and the decimal mark, and fills the missing heights. `source` names it in errors.
StemMap parse_stem_map(std::string_view text, std::string_view source, const StemOptions& options = {},
                       SpeciesColumn species = SpeciesColumn::optional);
StemMap read_stem_map(const std::filesystem::path& file, const StemOptions& options, SpeciesColumn species);

/// By its extension. It includes workbooks, which `read_stem_map` refuses by name.
bool is_table_file(const std::filesystem::path& file);

}  // namespace forestlod
