#include "techniques/stochastic_pruning/pruned_crown.hpp"

#include <algorithm>

#include "techniques/stochastic_pruning/calibration.hpp"

namespace forestlod::stochastic_pruning {
namespace {

/// Leaves give up their meshes one by one, while the cut grows by this ratio to their size.
constexpr float swap_ratio = 1.5F;
/// `order_leaves` gives up to this many runs of neighbours an order each.
constexpr size_t orders = 1024;

float swap_cut_m(const LeafTriangle& triangle) {
  return triangle.size_m * glm::mix(1 / swap_ratio, 1.0F, triangle.rank);
}

void set_swap_steps(PrunedCrown& crown) {
  const auto [first, last] = std::ranges::minmax(crown.triangles, {}, swap_cut_m);
  crown.rule.first_cut_m = swap_cut_m(first) / 1.02F;
  crown.rule.steps_per_octave = glsl::last_swap_step / std::log2(swap_cut_m(last) / crown.rule.first_cut_m);
  for (LeafTriangle& triangle : crown.triangles) {
    // Rounded down, since no leaf may be pruned while it has its mesh.
    const float step = std::floor(crown.swap_step_at(swap_cut_m(triangle)));
    triangle.swap_step = static_cast<uint32_t>(std::clamp(step, 0.0F, glsl::last_swap_step));
  }
}

void set_normal_moments(PrunedCrown& crown) {
  glm::dmat3 sum(0);
  double area_m2 = 1e-30;
  for (const LeafTriangle& triangle : crown.triangles) {
    sum += glm::dmat3(glm::outerProduct(triangle.normal, triangle.normal) * triangle.area_m2());
    area_m2 += triangle.area_m2();
  }
  const glm::mat3 mean(sum / area_m2);
  crown.rule.normal_moments_x = mean[0];
  crown.rule.normal_moments_y = mean[1];
  crown.rule.normal_moments_z = mean[2];
}

}  // namespace

float PrunedCrown::end_cut_m() const {
  return std::max(rule.last_cut_m, rule.first_cut_m * std::exp2(glsl::last_swap_step / rule.steps_per_octave)) * 1.01F;
}

Correction PrunedCrown::correction_at(float cut_m) const {
  const float knot = glsl::knot_at(pruning_cut_m(cut_m), rule.first_cut_m, rule.knots_per_octave);
  const auto before = static_cast<size_t>(knot);
  return between(rule.knots[before], rule.knots[before + 1], glm::fract(knot));
}

std::span<const LeafTriangle> PrunedCrown::survivors(float cut_m) const {
  return {triangles.begin(), std::ranges::partition_point(triangles, [&](const LeafTriangle& triangle) {
            return triangle.gone_m() > pruning_cut_m(cut_m);
          })};
}

PrunedCrown prune_crown(const Stand& stand, const PruningSettings& settings) {
  PrunedCrown crown{foliage_of(stand.prototype)};
  crown.triangles = leaf_triangles(crown.foliage);
  std::ranges::fill(crown.foliage.materials, Material());
  if (crown.triangles.empty()) return crown;
  rank_leaves(crown.triangles);
  std::ranges::stable_sort(crown.triangles, std::greater{}, &LeafTriangle::gone_m);

  glsl::PruningRule& rule = crown.rule;
  rule.centre = stand.bounds.sphere.centre;
  rule.crown_centre = stand.bounds.crown.centre();
  rule.leaves_per_order = std::ceil(static_cast<float>(crown.triangles.size()) /
                                    static_cast<float>(std::min(orders, stand.prototype.leaves.size())));
  set_swap_steps(crown);
  set_normal_moments(crown);
  const auto least = static_cast<size_t>(settings.min_leaves);
  rule.last_cut_m = crown.triangles.size() > least ? crown.triangles[least].gone_m() / std::sqrt(1 + glsl::shrink_band)
                                                   : rule.first_cut_m * 1.01F;
  rule.knots_per_octave = (glsl::knot_count - 1) / std::log2(rule.last_cut_m / rule.first_cut_m);
  set_corrections(crown, stand, settings);
  return crown;
}

std::vector<Mesh> leaves_at(const PrunedCrown& crown, float cut_m, bool keep_contrast) {
  const Prototype& prototype = crown.foliage;
  std::vector<Leaf> whole;
  Mesh mesh{.material = static_cast<uint32_t>(prototype.materials.size())};
  const Correction correction = crown.triangles.empty() ? Correction{} : crown.correction_at(cut_m);
  for (const LeafTriangle& triangle : crown.survivors(cut_m)) {
    const Leaf& leaf = prototype.leaves[triangle.leaf];
    if (!crown.is_swapped(triangle, cut_m)) {
      whole.push_back(leaf);
      continue;
    }
    const float pruning_cut_m = crown.pruning_cut_m(cut_m);
    const PlacedTriangle placed = crown.place(triangle, cut_m, correction);
    const float contrast = keep_contrast ? glsl::contrast_at(glsl::drawn_fraction(triangle.size_m, pruning_cut_m)) : 1;
    const Rgba8 colour(glm::round(glm::mix(triangle.mean_albedo, triangle.albedo, contrast) * 255.0F), 255);
    for (uint32_t corner = 0; corner < 3; ++corner) {
      mesh.indices.push_back(static_cast<uint32_t>(mesh.vertices.size()));
      mesh.vertices.push_back({placed.corner(corner), triangle.normal, {}, colour, leaf.joint});
    }
  }
  std::vector<Mesh> meshes = expand_leaves(prototype, whole);
  if (!mesh.indices.empty()) meshes.push_back(std::move(mesh));
  return meshes;
}

}  // namespace forestlod::stochastic_pruning
