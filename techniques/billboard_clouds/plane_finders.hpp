#pragma once

#include "core/base/random.hpp"
#include "techniques/billboard_clouds/plane_bins.hpp"

// The two ways to find the next plane of a greedy cover. Either may return one that is valid for no face.

namespace forestlod::billboard_clouds {

/// Décoret and others' search. It keeps the density of the faces that remain.
class DensityFinder {
 public:
  /// `faces` lie within `radius_m` of the origin.
  DensityFinder(std::span<const Face> faces, float radius_m, const PlaneSearch& search);

  /// Narrows the densest bin until its centre is valid for all the faces that are valid for the bin.
  Plane next(std::span<const Face> remaining) const;
  void remove(std::span<const Face> taken);

 private:
  Validity is_valid_;
  int most_refinements_;
  PlaneBins bins_;
};

/// Lacewell and others' search.
class StochasticFinder {
 public:
  explicit StochasticFinder(const PlaneSearch& search) : search_(search) {}

  /// Of planes that each pass near a random face, the one on which valid faces project largest.
  Plane next(std::span<const Face> remaining);
  void remove(std::span<const Face> /*taken*/) {}

 private:
  Plane plane_near(const Face& seed);

  PlaneSearch search_;
  Random random_{2006};
};

}  // namespace forestlod::billboard_clouds
