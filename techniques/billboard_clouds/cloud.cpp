#include "techniques/billboard_clouds/cloud.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/bake/coverage.hpp"
#include "core/bake/quad_mesh.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/lod/level_choice.hpp"
#include "techniques/billboard_clouds/layout.hpp"

namespace forestlod::billboard_clouds {
namespace {

// Shares of the radius of the tree's sphere.
constexpr float least_tolerance = 1.0F / 32;
constexpr float greatest_tolerance = 2;

/// The source is a level too.
constexpr size_t most_clouds = max_levels - 1;

std::vector<glm::vec3> calibrated_directions() {
  std::vector<glm::vec3> directions = viewer_directions(30);
  // Upright planes open up within a few degrees of the zenith, and a camera overhead sees most of a crown from there.
  for (const float turn : {0.1F, 0.433F, 0.767F}) {
    directions.push_back(glm::normalize(glm::vec3(std::cos(2 * pi * turn), 50, std::sin(2 * pi * turn))));
  }
  // Level planes close on the horizon, which the spiral meets only along X.
  directions.insert(directions.end(), {{0, 0, 1}, {0, 0, -1}});
  return directions;
}

/// A cloud's texels and fragments grow as the cube of 1 / tolerance. A finer one would cost more than the source.
float finest_tolerance_for(size_t triangles) {
  return std::clamp(5 / std::cbrt(static_cast<float>(triangles)), 0.07F, 0.35F);
}

std::vector<Layout> layouts_by_tolerance(const Planner& planner, const Stand& stand, const CloudSettings& settings) {
  std::vector<float> tolerances{settings.finest_tolerance > 0 ? std::max(settings.finest_tolerance, least_tolerance)
                                                              : finest_tolerance_for(count_triangles(stand.prototype))};
  while (tolerances.back() * 2 <= greatest_tolerance && tolerances.size() < most_clouds)
    tolerances.push_back(tolerances.back() * 2);
  std::vector<Layout> layouts(tolerances.size());
  parallel_for(layouts.size(), [&](size_t level) {
    layouts[level] = planner.at_tolerance(tolerances[level] * stand.bounds.sphere.radius);
  });
  return layouts;
}

std::string why_over_budget(const Layout& fewest, const Stand& stand, const CloudSettings& settings) {
  return fmt::format(
      "billboard_clouds.plane_budget: {} cannot be met for {}. At any tolerance it needs {} planes to face its parts "
      "within "
      "max_tilt_deg {}, and {} quads' worth of limbs; use a budget of {}, or a greater max_tilt_deg{}",
      settings.plane_budget, stand.prototype.name, fewest.slabs.size(), settings.max_tilt_deg, fewest.limb_quads(),
      fewest.quads(), settings.wood == Wood::mixed ? ", or wood planes" : "");
}

/// Each has half the budget of the one before, for as long as that can be met.
std::vector<Layout> layouts_by_budget(const Planner& planner, const Stand& stand, const CloudSettings& settings) {
  float least_m = std::max(settings.finest_tolerance, least_tolerance) * stand.bounds.sphere.radius;
  std::vector<Layout> layouts;
  for (auto budget = static_cast<size_t>(settings.plane_budget); budget > 0 && layouts.size() < most_clouds;
       budget /= 2) {
    Layout layout = planner.within_budget(budget, least_m);
    if (layout.quads() > budget && layouts.empty()) throw InputError(why_over_budget(layout, stand, settings));
    if (layout.quads() > budget) break;
    least_m = layout.tolerance_m;
    layouts.push_back(std::move(layout));
  }
  return layouts;
}

/// A coarser cloud that saves nothing would only add error.
std::vector<Layout> without_needless(std::vector<Layout> layouts) {
  std::vector<Layout> kept;
  for (Layout& layout : layouts) {
    if (kept.empty() || layout.quads() < kept.back().quads()) kept.push_back(std::move(layout));
  }
  return kept;
}

glm::ivec2 cell_size(const Quad& quad, float texel_m) {
  const glm::vec2 texels = glm::vec2(glm::length(quad.tangent), glm::length(quad.binormal)) * (2 / texel_m);
  return glm::exp2(glm::clamp(glm::round(glm::log2(texels)), 1.0F, 10.0F));
}

/// What the settings ask for, or more where the atlas would be too large to bake.
float texel_size_m(const Layout& layout, const CloudSettings& settings) {
  constexpr float most_texels = 6e6F;
  float area_m2 = 0;
  for (const Billboard& billboard : layout.billboards)
    area_m2 += 4 * glm::length(billboard.quad.tangent) * glm::length(billboard.quad.binormal);
  return std::max(layout.tolerance_m / settings.texels_per_tolerance, std::sqrt(area_m2 / most_texels));
}

Cloud bake_cloud(const Prototype& prototype, std::span<const LeafShape> shapes, const Layout& layout,
                 const std::optional<CoverageGauge>& gauge, const CloudSettings& settings) {
  Cloud cloud{.tolerance_m = layout.tolerance_m,
              .error_m = greatest_distance_m(layout.slabs, prototype),
              .texel_m = texel_size_m(layout, settings),
              .planes = layout.slabs.size(),
              .limbs = layout.limbs.meshes};
  std::vector<glm::ivec2> sizes;
  // Each billboard's wood and then its leaves, which are calibrated apart.
  std::vector<Screen> screens;
  for (const Billboard& billboard : layout.billboards) {
    append_quad(billboard.quad, joint_of(billboard, prototype), cloud.quads);
    sizes.push_back(cell_size(billboard.quad, cloud.texel_m));
    for (int layer = 0; layer < 2; ++layer) screens.push_back({billboard.quad, static_cast<uint32_t>(screens.size())});
  }
  std::vector<Image<BakedTexel>> layers(screens.size());
  parallel_for(sizes.size(), [&](size_t cell) {
    std::ranges::move(bake_layers(prototype, shapes, layout.billboards[cell], sizes[cell], settings.lay_flat),
                      &layers[2 * cell]);
  });
  if (gauge) {
    const std::vector<float> gains = gauge->fit_gains({screens, layers, cloud.limbs});
    parallel_for(layers.size(), [&](size_t layer) { densify(layers[layer], gains[layer], gains[layer]); });
  }
  cloud.atlas =
      bake_atlas(sizes, [&](size_t cell) { return flattened(layers[2 * cell], std::move(layers[2 * cell + 1])); },
                 {sheds(prototype), sheds(prototype)});
  return cloud;
}

}  // namespace

Statistics Cloud::figures() const {
  return {{"planes", static_cast<double>(planes)},
          {"quads", static_cast<double>(atlas.cells.size())},
          {"limb_triangles", static_cast<double>(count_triangles(limbs))},
          {"tolerance_m", as_written(tolerance_m)},
          {"error_m", as_written(error_m)},
          {"texel_m", as_written(texel_m)}};
}

std::vector<Cloud> bake_clouds(const Stand& stand, const CloudSettings& settings) {
  const Planner planner(stand, settings);
  const std::vector<Layout> layouts =
      without_needless(settings.plane_budget > 0 ? layouts_by_budget(planner, stand, settings)
                                                 : layouts_by_tolerance(planner, stand, settings));
  std::optional<CoverageGauge> gauge;
  if (settings.calibrate) gauge.emplace(stand.prototype, stand.bounds.box, calibrated_directions());
  std::vector<Cloud> clouds(layouts.size());
  parallel_for(clouds.size(), [&](size_t level) {
    clouds[level] = bake_cloud(stand.prototype, planner.shapes(), layouts[level], gauge, settings);
  });
  return clouds;
}

}  // namespace forestlod::billboard_clouds
