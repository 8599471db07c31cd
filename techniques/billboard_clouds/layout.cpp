#include "techniques/billboard_clouds/layout.hpp"

#include <algorithm>

namespace forestlod::billboard_clouds {
namespace {

constexpr size_t no_limit = std::numeric_limits<size_t>::max();

// Shares of the tolerance.
constexpr float limb_width = 1.0F / 16;
/// On planes, wood is solid only where it is a few texels wide.
constexpr float solid_width = 1.0F / 4;
constexpr float limb_error = 0.04F;
/// A flat leaf is turned into its plane, and a twig is best whole, but a leaf's triangle loses area as it tilts.
constexpr float leaf_tilt_cost = 0.2F;
constexpr float bent_leaf_tilt_cost = 0.7F;
constexpr float twig_tilt_cost = 0.0F;

/// With `spread_planes`, leaves' planes that lean less than this are stood upright.
constexpr float upright_rad = 0.65F;
/// Limbs are simplified no further than this, so that a thin trunk outlasts the tolerance.
constexpr size_t trunk_triangles = 16;
/// What one more quad costs to draw, in texels.
constexpr float quad_cost = 200;

/// The long tail of a greedy cover is many planes with few faces each. A coarse cloud can afford less of it.
float stray_share(float tolerance_over_radius) { return std::clamp(0.15F * tolerance_over_radius, 0.04F, 0.25F); }

SlabFit slab_fit(const CloudSettings& settings, float tolerance_m, float radius_m) {
  const PlaneSearch limbs{.tolerance_m = tolerance_m,
                          .penalty = settings.wood_penalty,
                          .max_tilt_rad = glm::radians(settings.max_tilt_deg),
                          .stray_share = stray_share(tolerance_m / radius_m),
                          .method = settings.method,
                          .tries = settings.tries};
  SlabFit fit{limbs, limbs, limbs, limbs, settings.spread_planes, settings.wood, settings.fill_cracks};
  fit.leaves.penalty = fit.bent_leaves.penalty = settings.leaf_penalty;
  if (settings.spread_planes) fit.leaves.upright_rad = upright_rad;
  if (settings.nearest_plane) {
    fit.leaves.tilt_cost = leaf_tilt_cost;
    fit.bent_leaves.tilt_cost = bent_leaf_tilt_cost;
    fit.twigs.tilt_cost = twig_tilt_cost;
  }
  return fit;
}

}  // namespace

Layout Planner::with_planes(float tolerance_m, size_t most_limb_triangles) const {
  const float width_m = (settings_.wood == Wood::mixed ? limb_width : solid_width) * tolerance_m;
  Layout layout{tolerance_m,
                std::make_unique<TreeParts>(sorter_.sort(tolerance_m, std::min(width_m, sorter_.trunk_width_m())))};
  layout.slabs = fit_slabs(*layout.parts, shapes(), slab_fit(settings_, tolerance_m, stand_.bounds.sphere.radius));
  if (settings_.wood == Wood::planes) return layout;
  layout.limbs = simplify_wood(layout.parts->limbs, trunk_triangles, limb_error * tolerance_m);
  if (count_triangles(layout.limbs.meshes) > most_limb_triangles) {
    layout.limbs = simplify_wood(layout.parts->limbs, most_limb_triangles, tolerance_m);
  }
  return layout;
}

void Planner::add_billboards(Layout& layout, size_t budget) const {
  const float texel_m = layout.tolerance_m / settings_.texels_per_tolerance;
  BillboardFit fit{settings_.lay_flat, quad_cost * texel_m * texel_m, stand_.bounds.crown.centre()};
  // Dearer quads are split less, until each plane has one.
  do {
    layout.billboards = fit_billboards(layout.slabs, shapes(), fit);
    fit.quad_cost_m2 *= 2;
  } while (layout.quads() > budget && layout.billboards.size() > layout.slabs.size());
}

Layout Planner::at_tolerance(float tolerance_m) const {
  Layout layout = with_planes(tolerance_m, no_limit);
  add_billboards(layout, no_limit);
  return layout;
}

Layout Planner::within_budget(size_t budget, float least_m) const {
  // Limbs may take a fifth of it, and enough for a trunk.
  const size_t limb_triangles = std::max(budget / 5 * 2, trunk_triangles * 3 / 4);
  const auto fits = [&](const Layout& layout) { return layout.slabs.size() + layout.limb_quads() <= budget; };
  // Any plane through the tree is within its diameter of every vertex.
  Layout best = with_planes(std::max(2 * stand_.bounds.sphere.radius, least_m), limb_triangles);
  constexpr float precision = 1.07F;
  while (fits(best) && best.tolerance_m > least_m * precision) {
    const float tolerance_m = std::sqrt(least_m * best.tolerance_m);
    Layout tried = with_planes(tolerance_m, limb_triangles);
    if (fits(tried)) {
      best = std::move(tried);
    } else {
      least_m = tolerance_m;
    }
  }
  add_billboards(best, budget);
  return best;
}

}  // namespace forestlod::billboard_clouds
