#include "techniques/broadleaf/calibration.hpp"

#include <algorithm>

#include "core/bake/atlas.hpp"
#include "core/base/parallel.hpp"

namespace forestlod::broadleaf {
namespace {

/// At each of the gains' elevations.
constexpr std::array<size_t, gain_elevations> azimuths{7, 7, 5, 4, 1};
constexpr size_t wood_triangles = 4000;

std::vector<glm::vec3> directions() {
  std::vector<glm::vec3> all;
  for (size_t ring = 0; ring < azimuths.size(); ++ring) {
    const float elevation = pi / 2 * static_cast<float>(ring) / (gain_elevations - 1);
    for (size_t step = 0; step < azimuths.at(ring); ++step) {
      const float azimuth =
          2 * pi * static_cast<float>(step) / static_cast<float>(azimuths.at(ring)) + static_cast<float>(ring);
      all.emplace_back(std::cos(elevation) * std::cos(azimuth), std::sin(elevation),
                       std::cos(elevation) * std::sin(azimuth));
    }
  }
  return all;
}

}  // namespace

Calibration::Calibration(const Prototype& prototype, const Box& box)
    : gauge_(prototype, box, directions()), wood_(simplify_wood(prototype.wood, wood_triangles)) {}

void Calibration::correct(std::span<const Screen> screens, std::span<Image<BakedTexel>> cells) const {
  const std::vector<float> gains = gauge_.fit_gains({screens, cells, wood_.meshes});
  // Quads keep their leaves' area, so a sparse crown needs no correction.
  parallel_for(cells.size(), [&](size_t cell) { densify(cells[cell], gains[cell], 1); });
}

ViewGains Calibration::view_gains(std::span<const Screen> screens, std::span<const Image<BakedTexel>> cells) const {
  // The filter closes gaps that ran through many layers. A level is drawn from about its first three mips.
  constexpr int mips = 3;
  ViewGains gains{};
  std::vector<Image<BakedTexel>> blurred(cells.size());
  for (int mip = 0; mip < mips; ++mip) {
    if (mip > 0) {
      parallel_for(cells.size(), [&](size_t cell) { blurred[cell] = halve(cells[cell]); });
      cells = blurred;
    }
    for (size_t ring = 0; const float gain : gauge_.fit_view_gains({screens, cells, wood_.meshes}, azimuths))
      gains.at(ring++) += gain / mips;
  }
  return gains;
}

}  // namespace forestlod::broadleaf
