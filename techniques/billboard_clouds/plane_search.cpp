#include "techniques/billboard_clouds/plane_search.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/random.hpp"
#include "techniques/billboard_clouds/plane_bins.hpp"

namespace forestlod::billboard_clouds {
namespace {

/// Densities are estimated from a sample, so that only the placing of faces grows with their number. Finer tolerances
/// give more planes, which need more faces to tell them apart.
size_t sample_size(float radius_m, float tolerance_m) {
  return static_cast<size_t>(std::clamp(250 * radius_m / tolerance_m, 1000.0F, 8000.0F));
}

/// Halvings after which the planes of one bin differ by a small part of the tolerance, or by rounding alone.
int most_refinements(float radius_m, float tolerance_m) {
  return static_cast<int>(std::clamp(std::log2(radius_m / tolerance_m) + 3, 3.0F, 20.0F));
}

float cosine_between(const Plane& plane, const Face& face) { return std::abs(glm::dot(plane.normal, face.normal)); }

class Validity {
 public:
  explicit Validity(const PlaneSearch& search)
      : tolerance_m_(search.tolerance_m), least_cosine_(std::cos(search.max_tilt_rad)) {}

  bool is_near(const Plane& plane, const Face& face) const {
    return greatest(glm::abs(face.heights_along(plane.normal) - plane.offset_m)) <= tolerance_m_;
  }
  bool is_valid(const Plane& plane, const Face& face) const {
    return cosine_between(plane, face) >= least_cosine_ && is_near(plane, face);
  }

  /// The first valid plane, as the greedy order has it; else the near one from which `face` tilts least.
  std::optional<size_t> choose(std::span<const Plane> planes, const Face& face) const {
    std::optional<size_t> best;
    float best_cosine = -1;
    for (size_t index = 0; index < planes.size() && best_cosine < least_cosine_; ++index) {
      const float cosine = cosine_between(planes[index], face);
      if (cosine <= best_cosine || !is_near(planes[index], face)) continue;
      best = index;
      best_cosine = cosine;
    }
    return best;
  }

 private:
  float tolerance_m_;
  float least_cosine_;
};

double area_of(std::span<const Face> faces) {
  return std::transform_reduce(faces.begin(), faces.end(), 0.0, std::plus{}, [](const Face& f) { return f.area_m2; });
}

Plane own_plane(const Face& face) { return {face.normal, glm::dot(face.normal, face.middle())}; }

/// `plane` moved as near the mean depth of `faces` as leaves it valid for them all.
Plane centred(Plane plane, std::span<const Face> faces, float tolerance_m) {
  double sum = 0;
  float down_m = tolerance_m;
  float up_m = tolerance_m;
  for (const Face& face : faces) {
    const glm::vec4 heights = face.heights_along(plane.normal) - plane.offset_m;
    sum += glm::dot(heights, glm::vec4(0.25F));
    down_m = std::min(down_m, tolerance_m - greatest(heights));
    up_m = std::min(up_m, tolerance_m + least(heights));
  }
  // Half the room is kept, so that rounding pushes no face out.
  plane.offset_m += std::clamp(static_cast<float>(sum / static_cast<double>(faces.size())), -down_m / 2, up_m / 2);
  return plane;
}

/// Narrows the densest bin until its centre is valid for all the faces that are valid for the bin.
Plane best_plane(const PlaneBins& all, std::span<const Face> remaining, const Validity& validity, int refinements) {
  std::vector<Face> faces(remaining.begin(), remaining.end());
  std::optional<PlaneBins> refined;
  Plane plane;
  for (int depth = 0;; ++depth) {
    const PlaneBins& bins = refined ? *refined : all;
    const std::optional<glm::ivec3> bin = bins.densest();
    if (!bin) break;
    plane = bins.centre_of(*bin);
    if (depth == refinements) break;
    std::erase_if(faces, [&](const Face& face) { return !bins.is_valid(*bin, face); });
    if (std::ranges::all_of(faces, [&](const Face& face) { return validity.is_valid(plane, face); })) break;
    refined = bins.refined(*bin);
    for (const Face& face : faces) refined->add(face, 1);
  }
  return plane;
}

/// Planes for all but the strays of `faces`, which are not empty and lie within `radius_m` of the origin.
std::vector<Plane> greedy_planes(std::vector<Face> faces, float radius_m, const PlaneSearch& search) {
  const Validity validity(search);
  PlaneBins bins = PlaneBins::all_planes(radius_m, search);
  for (const Face& face : faces) bins.add(face, 1);

  std::vector<Plane> planes;
  const double stray_m2 = search.stray_share * area_of(faces);
  do {
    Plane plane = best_plane(bins, faces, validity, most_refinements(radius_m, search.tolerance_m));
    const auto stays = [&](const Face& face) { return !validity.is_valid(plane, face); };
    if (std::ranges::all_of(faces, stays)) plane = own_plane(std::ranges::max(faces, {}, &Face::area_m2));
    const auto taken = std::ranges::stable_partition(faces, stays);
    if (taken.empty()) break;
    planes.push_back(centred(plane, taken, search.tolerance_m));
    for (const Face& face : taken) bins.add(face, -1);
    faces.erase(taken.begin(), taken.end());
  } while (area_of(faces) > stray_m2);
  return planes;
}

Sphere sphere_about(std::span<const Face> faces) {
  Box box;
  for (const Face& face : faces) {
    for (const glm::vec3 corner : face.corners) box.add(corner);
  }
  return {box.centre(), glm::length(box.size()) / 2};
}

/// Up to `size` of the faces that `pending` lists, at random, moved by `shift`. It reorders `pending`.
std::vector<Face> sample_of(std::span<const Face> faces, std::span<uint32_t> pending, size_t size, glm::vec3 shift) {
  Random random(pending.size());
  std::vector<Face> sample;
  for (size_t index = 0; index < std::min(pending.size(), size); ++index) {
    std::swap(pending[index], pending[index + random.below(static_cast<uint32_t>(pending.size() - index))]);
    for (glm::vec3& corner : sample.emplace_back(faces[pending[index]]).corners) corner += shift;
  }
  return sample;
}

}  // namespace

PlaneCover fit_planes(std::span<const Face> faces, const PlaneSearch& search, std::span<const Plane> given) {
  PlaneCover cover{{given.begin(), given.end()}, std::vector<uint32_t>(faces.size())};
  std::vector<uint32_t> pending(faces.size());
  std::iota(pending.begin(), pending.end(), 0);
  const auto place_on_planes_from = [&, validity = Validity(search)](size_t first) {
    return std::erase_if(pending, [&](uint32_t face) {
      const std::optional<size_t> plane = validity.choose(std::span(cover.planes).subspan(first), faces[face]);
      if (plane) cover.plane_of[face] = static_cast<uint32_t>(first + *plane);
      return plane.has_value();
    });
  };
  place_on_planes_from(0);

  const auto [centre, radius_m] = sphere_about(faces);
  while (!pending.empty()) {
    std::vector<Face> sample = sample_of(faces, pending, sample_size(radius_m, search.tolerance_m), -centre);
    const size_t first = cover.planes.size();
    for (const Plane& plane : greedy_planes(std::move(sample), radius_m, search)) {
      cover.planes.push_back({plane.normal, plane.offset_m + glm::dot(plane.normal, centre)});
    }
    if (place_on_planes_from(first) > 0) continue;
    // The tolerance is finer than rounding, so a face misses even its own plane. It goes there all the same.
    cover.planes.resize(first);
    cover.plane_of[pending.back()] = static_cast<uint32_t>(first);
    cover.planes.push_back(own_plane(faces[pending.back()]));
    pending.pop_back();
  }
  return cover;
}

}  // namespace forestlod::billboard_clouds
