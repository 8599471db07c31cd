#include "techniques/billboard_clouds/plane_finders.hpp"

#include <algorithm>

namespace forestlod::billboard_clouds {

DensityFinder::DensityFinder(std::span<const Face> faces, float radius_m, const PlaneSearch& search)
    : is_valid_(search),
      // After these halvings the planes of one bin differ by a small part of the tolerance, or by rounding alone.
      most_refinements_(static_cast<int>(std::clamp(std::log2(radius_m / search.tolerance_m) + 3, 3.0F, 20.0F))),
      bins_(PlaneBins::all_planes(radius_m, search)) {
  for (const Face& face : faces) bins_.add(face, 1);
}

Plane DensityFinder::next(std::span<const Face> remaining) const {
  std::vector<Face> faces(remaining.begin(), remaining.end());
  std::optional<PlaneBins> refined;
  Plane plane;
  for (int depth = 0;; ++depth) {
    const PlaneBins& bins = refined ? *refined : bins_;
    const std::optional<glm::ivec3> bin = bins.densest();
    if (!bin) break;
    plane = bins.centre_of(*bin);
    if (depth == most_refinements_) break;
    std::erase_if(faces, [&](const Face& face) { return !bins.is_valid(*bin, face); });
    if (std::ranges::all_of(faces, [&](const Face& face) { return is_valid_(plane, face); })) break;
    refined = bins.refined(*bin);
    for (const Face& face : faces) refined->add(face, 1);
  }
  return plane;
}

void DensityFinder::remove(std::span<const Face> taken) {
  for (const Face& face : taken) bins_.add(face, -1);
}

Plane StochasticFinder::plane_near(const Face& seed) {
  const glm::vec3 moves_m =
      glm::vec3{random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)} * search_.tolerance_m;
  const auto moved = [&](size_t corner) {
    return seed.corners[corner] + seed.normal * moves_m[static_cast<int>(corner)];
  };
  const Face tilted = face_of(moved(0), moved(1), moved(2));
  const float cosine = glm::dot(tilted.normal, seed.normal);
  if (Validity(search_).allows_tilt(std::abs(cosine))) return own_plane(tilted);
  // Moves that are longer than the face stand the plane across it. It leans the same way, but within the limit.
  const glm::vec3 lean = normalize_or(tilted.normal - seed.normal * cosine, basis_around(seed.normal)[0]);
  const float tilt_rad = search_.max_tilt_rad * std::sqrt(random_.unit());
  const glm::vec3 normal = seed.normal * std::copysign(std::cos(tilt_rad), cosine) + lean * std::sin(tilt_rad);
  return {normal, glm::dot(normal, tilted.middle())};
}

Plane StochasticFinder::next(std::span<const Face> remaining) {
  const Validity is_valid(search_);
  Plane best;
  double best_m2 = -1;
  for (int tried = 0; tried < search_.tries; ++tried) {
    const Plane plane = plane_near(remaining[random_.below(static_cast<uint32_t>(remaining.size()))]);
    double projected_m2 = 0;
    for (const Face& face : remaining) {
      if (is_valid(plane, face)) projected_m2 += face.area_m2 * cosine_between(plane, face);
    }
    if (projected_m2 <= best_m2) continue;
    best = plane;
    best_m2 = projected_m2;
  }
  return best;
}

}  // namespace forestlod::billboard_clouds
