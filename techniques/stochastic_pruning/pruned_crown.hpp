#pragma once

#include "core/scene/stand.hpp"
#include "techniques/stochastic_pruning/leaf_triangle.hpp"

namespace forestlod::stochastic_pruning {

using glsl::Correction;

/// A leaf's triangle at one cut.
struct PlacedTriangle {
  glm::vec3 centre;
  /// Over the leaf's own. 0 if it has gone.
  float area_factor;
  const LeafTriangle& source;

  glm::vec3 corner(uint32_t index) const {
    return centre + glsl::corner_offset(source.along, source.across, index) * std::sqrt(area_factor);
  }
};

/// A prototype's leaves at every cut.
struct PrunedCrown {
  /// See `foliage_of`. Its materials are blank, and stand for the prototype's.
  Prototype foliage;
  /// Those that last longest come first.
  std::vector<LeafTriangle> triangles;
  glsl::PruningRule rule{};

  /// Nothing changes past this cut.
  float end_cut_m() const;
  float swap_step_at(float cut_m) const { return glsl::swap_step_at(cut_m, rule.first_cut_m, rule.steps_per_octave); }
  bool is_swapped(const LeafTriangle& triangle, float cut_m) const {
    return swap_step_at(cut_m) >= static_cast<float>(triangle.swap_step);
  }
  float pruning_cut_m(float cut_m) const { return std::min(cut_m, rule.last_cut_m); }
  Correction correction_at(float cut_m) const;
  /// As shaders/stochastic_pruning/triangles.vert does, in summer and still air.
  PlacedTriangle place(const LeafTriangle& triangle, float cut_m, const Correction& correction) const {
    const float f = glsl::drawn_fraction(triangle.size_m, pruning_cut_m(cut_m));
    return {moved(triangle.centre, triangle.to_neighbours, f, triangle.rank, rule.crown_centre, correction),
            glsl::area_factor(f, triangle.rank) * correction.gain, triangle};
  }
  /// The first of `triangles`, which have not gone.
  std::span<const LeafTriangle> survivors(float cut_m) const;

  static void fields(auto& self, auto& visit) { visit(self.foliage, self.triangles, self.rule); }
};

struct PruningSettings {
  /// Pruning stops when about this many are left.
  int min_leaves = 48;
  bool calibrate = true;
  /// The share of the area that calibration may give up.
  float max_area_lost = 0.08F;
};

/// By default, at any cut, the leaves that keep their meshes and the triangles have the area of all the leaves, within
/// 10%.
PrunedCrown prune_crown(const Stand& stand, const PruningSettings& settings = {});

/// What a cut draws, as plain meshes: leaves with the prototype's materials, then triangles with the material after
/// those, which is to be white.
std::vector<Mesh> leaves_at(const PrunedCrown& crown, float cut_m, bool keep_contrast);

}  // namespace forestlod::stochastic_pruning
