#include "core/scene/stems/coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/scene/land_spec.hpp"

namespace forestlod {
namespace {

// WGS 84.
constexpr double equator_radius_m = 6'378'137;
constexpr double eccentricity_squared = 6.69437999014e-3;

/// On the plane that touches the ellipsoid at `centre`. All are longitude and latitude in degrees.
glm::dvec2 project(glm::dvec2 place, glm::dvec2 centre) {
  const double east = glm::radians(place.x - centre.x);
  const auto from_axis_and_equator_m = [](double latitude_deg) {
    const double sine = std::sin(glm::radians(latitude_deg));
    const double radius_m = equator_radius_m / std::sqrt(1 - eccentricity_squared * sine * sine);
    return radius_m * glm::dvec2(std::cos(glm::radians(latitude_deg)), (1 - eccentricity_squared) * sine);
  };
  const glm::dvec2 own = from_axis_and_equator_m(place.y);
  const glm::dvec2 offset = glm::dvec2(own.x * std::cos(east), own.y) - from_axis_and_equator_m(centre.y);
  const double tilt = glm::radians(centre.y);
  return {own.x * std::sin(east), offset.y * std::cos(tilt) - offset.x * std::sin(tilt)};
}

}  // namespace

void positions_to_metres(StemMap& map, const std::array<Column, 2>& columns, std::optional<Unit> given,
                         std::string_view source) {
  const auto fail = [&](std::string_view problem) {
    throw InputError(fmt::format("{}: {} and {} {}", source, columns[0].name, columns[1].name, problem));
  };
  glm::dvec2 low = map.stems[0].position_m;
  glm::dvec2 high = low;
  for (const SurveyedTree& stem : map.stems) {
    low = glm::min(low, stem.position_m);
    high = glm::max(high, stem.position_m);
  }
  const glm::dvec2 farthest = glm::max(-low, high);
  const double span = std::max(high.x - low.x, high.y - low.y);

  if (given == Unit::degrees) {
    if (farthest.x > 360 || farthest.y > 90) fail(R"(are no longitude and latitude; check "columns" and "units")");
    if (span > 10) fail("span over 10 degrees; keep one site");
    for (SurveyedTree& stem : map.stems) stem.position_m = project(stem.position_m, (low + high) / 2.0);
    map.projected = true;
    return;
  }
  if (!given && columns[0].unit != columns[1].unit) fail(R"(have different units; give "units": {"position": ...})");
  // As metres, each tree would have under 20 x 20 cm.
  const bool crowded = span > 0 && span < std::max(0.5, 0.2 * std::sqrt(static_cast<double>(map.stems.size())));
  const bool on_globe = std::max(farthest.x, farthest.y) <= 360 && std::min(farthest.x, farthest.y) <= 90;
  if (!given && (columns[0].unit == Unit::degrees || (!columns[0].unit && crowded && on_globe))) {
    fail(R"(look like degrees, not metres. In the scene, give "units": {"position": "degrees"} to have them )"
         R"(projected, or "m" if they are metres, or name others in "columns")");
  }
  const double scale = metres_in(given.value_or(columns[0].unit.value_or(Unit::m)));
  if (std::max(farthest.x, farthest.y) * scale > coordinate_range_m.high) fail("reach over 1e9 m; correct them");
  for (SurveyedTree& stem : map.stems) stem.position_m *= scale;
}

void check_spread(StemMap& map, std::string_view source) {
  // The median of a few, which one wrong row cannot move.
  std::array<std::vector<double>, 2> samples;
  for (size_t index = 0; index < map.stems.size(); index += 1 + map.stems.size() / 101) {
    for (const int axis : {0, 1}) samples.at(static_cast<size_t>(axis)).push_back(map.stems[index].position_m[axis]);
  }
  for (std::vector<double>& values : samples) std::ranges::sort(values);
  const glm::dvec2 middle_m(samples[0][samples[0].size() / 2], samples[1][samples[1].size() / 2]);

  // An open hash table of the stems' numbers, since sorting a million would take longer than reading them.
  std::vector<uint32_t> spots(std::bit_ceil(2 * map.stems.size()));
  size_t repeated = 0;
  for (uint32_t number = 1; const SurveyedTree& stem : map.stems) {
    if (const double away_m = glm::distance(stem.position_m, middle_m); away_m > 2 * world_reach_m) {
      throw InputError(fmt::format("{}: line {}: this tree is {:.0f} km from the others; correct it, or write NA",
                                   source, stem.line, away_m / 1000));
    }
    size_t slot =
        Random(std::bit_cast<uint64_t>(stem.position_m.x)).stream(std::bit_cast<uint64_t>(stem.position_m.y)).bits() &
        (spots.size() - 1);
    while (spots[slot] != 0 && map.stems[spots[slot] - 1].position_m != stem.position_m)
      slot = (slot + 1) & (spots.size() - 1);
    if (std::exchange(spots[slot], number++) != 0) ++repeated;
  }
  if (repeated > 0)
    map.notes.push_back(
        fmt::format("{} trees stand on the very spot of an earlier row's, and are planted too", repeated));
}

}  // namespace forestlod
