#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/base/math.hpp"
#include "core/base/params.hpp"
#include "core/scene/stems/options.hpp"

namespace forestlod {

inline constexpr Range tree_count_range{1, 2'000'000};
inline constexpr Range tree_height_range_m{0.05, 150};

/// What is given here replaces what a tree's position would choose.
struct Overrides {
  std::optional<float> height_m;
  std::optional<float> scale;
  std::optional<float> yaw_deg;
  std::optional<std::array<float, 3>> tint;
  std::optional<int> prototype;

  auto operator<=>(const Overrides&) const = default;
};

/// A tree at a point of the scene file's coordinates.
struct Position {
  double x = 0;
  double z = 0;
  Overrides own;

  auto operator<=>(const Position&) const = default;
};

/// Where a species does best.
struct Habitat {
  float altitude = 0.5F;
  float moisture = 0.5F;
  float tolerance = 0.3F;
  float edge = 0;

  Params params();
};

/// A preset's, or one with no preferences for any other name.
Habitat habitat_of(std::string_view species);

/// A scene's `ecology`.
struct Ecology {
  float clearings = 0.25F;
  float clearing_m = 120;
  float meadows = 0.5F;
  float edge_m = 15;
  float clustering = 0.6F;
  float cluster_m = 60;
  float max_slope_deg = 38;

  Params params();
};

/// The table that an entry's positions come from.
struct StemSource {
  std::filesystem::path file;
  /// Of the rows that the entry takes. With none, it takes those that no other entry does.
  std::vector<std::string> codes;
  StemOptions options;
};

/// How one entry of a scene's `trees` is planted.
struct Planting {
  /// Empty where the entry has a count.
  std::vector<Position> positions;
  Overrides all;
  /// Given where the scene's ecology plants this entry.
  std::optional<Habitat> habitat;
  std::optional<StemSource> stem_map;

  bool has_count() const { return positions.empty() && !stem_map; }
};

/// An entry's `positions` and overrides. It has `prototypes` to choose from. A stem map's rows are left for
/// `deal_stems`.
Planting read_planting(const JsonNode& entry, int prototypes);
Json planting_to_json(const Planting& planting);
/// The properties that these add to an entry, with `habitat`.
Json planting_schema();

}  // namespace forestlod
