#pragma once

#include <span>
#include <vector>

#include "techniques/billboard_clouds/face.hpp"

namespace forestlod::billboard_clouds {

/// The defaults are the paper's search.
struct PlaneSearch {
  /// Above 0.
  float tolerance_m = 1;
  /// How much a face that a plane just misses counts against it.
  float penalty = 10;
  /// A plane draws only faces that tilt from it by no more than this.
  float max_tilt_rad = pi / 2;
  /// The last faces, with this share of the area, join a plane at any tilt before they get planes of their own.
  float stray_share = 0;
};

struct PlaneCover {
  std::vector<Plane> planes;
  /// For each face, an index into `planes`.
  std::vector<uint32_t> plane_of;
};

/// Greedy plane cover (Décoret, Durand, Sillion and Dorsey 2003). Every face ends on one plane, with each corner within
/// `tolerance_m` of it, but for rounding. The planes start with `given`, and only faces that fit none of those are
/// searched. Deterministic; ends on any finite faces; takes time in proportion to faces times planes.
PlaneCover fit_planes(std::span<const Face> faces, const PlaneSearch& search, std::span<const Plane> given = {});

}  // namespace forestlod::billboard_clouds
