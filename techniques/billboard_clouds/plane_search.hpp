#pragma once

#include <optional>
#include <span>
#include <vector>

#include "techniques/billboard_clouds/face.hpp"

namespace forestlod::billboard_clouds {

/// How each next plane is found: by the density of plane space (Décoret, Durand, Sillion and Dorsey 2003), or as the
/// best of some random ones (Lacewell, Edwards, Shirley and Thompson 2006).
enum class Method { density, stochastic };

/// The defaults are the first paper's search.
struct PlaneSearch {
  /// Above 0.
  float tolerance_m = 1;
  /// For `density`: how much a face that a plane just misses counts against it.
  float penalty = 10;
  /// The search counts a face for a plane only if it tilts from it by no more than this.
  float max_tilt_rad = pi / 2;
  /// The last faces, with this share of the area, join a plane at any tilt before they get planes of their own.
  float stray_share = 0;
  Method method = Method::density;
  /// For `stochastic`: the random planes of which each is the best.
  int tries = 200;
  /// If set, each face ends on the plane that moves it least, and not on the first that took it. Standing across a
  /// plane then counts as lying this share of the tolerance from it.
  std::optional<float> tilt_cost;
  /// A plane that leans from the vertical by less than this is stood upright, if it then keeps much of its area.
  float upright_rad = 0;

  bool is_near(const Plane& plane, const Face& face) const { return distance_m(plane, face) <= tolerance_m; }
};

/// Whether a plane may take a face.
class Validity {
 public:
  explicit Validity(const PlaneSearch& search) : search_(search), least_cosine_(std::cos(search.max_tilt_rad)) {}

  bool allows_tilt(float cosine) const { return cosine >= least_cosine_; }
  bool operator()(const Plane& plane, const Face& face) const {
    return allows_tilt(cosine_between(plane, face)) && search_.is_near(plane, face);
  }

 private:
  PlaneSearch search_;
  float least_cosine_;
};

struct PlaneCover {
  std::vector<Plane> planes;
  /// For each face, an index into `planes`.
  std::vector<uint32_t> plane_of;
};

/// Greedy plane cover. Every face ends on one plane, with each corner within `tolerance_m` of it, but for rounding. The
/// planes start with `given`, and only faces that fit none of those are searched. Deterministic; ends on any finite
/// faces; takes time in proportion to faces times planes.
PlaneCover fit_planes(std::span<const Face> faces, const PlaneSearch& search, std::span<const Plane> given = {});

}  // namespace forestlod::billboard_clouds
