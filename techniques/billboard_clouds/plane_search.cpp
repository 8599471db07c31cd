#include "techniques/billboard_clouds/plane_search.hpp"

#include <algorithm>
#include <numeric>

#include "techniques/billboard_clouds/plane_finders.hpp"

namespace forestlod::billboard_clouds {
namespace {

/// Densities are estimated from a sample, so that only the placing of faces grows with their number. Finer tolerances
/// give more planes, which need more faces to tell them apart.
size_t sample_size(float radius_m, float tolerance_m) {
  return static_cast<size_t>(std::clamp(250 * radius_m / tolerance_m, 1000.0F, 8000.0F));
}

/// The first valid plane, as the greedy order has it; else the near one from which `face` tilts least.
std::optional<size_t> first_to_take(std::span<const Plane> planes, const Face& face, const PlaneSearch& search,
                                    const Validity& validity) {
  std::optional<size_t> best;
  float best_cosine = -1;
  for (size_t index = 0; index < planes.size() && !validity.allows_tilt(best_cosine); ++index) {
    const float cosine = cosine_between(planes[index], face);
    if (cosine <= best_cosine || !search.is_near(planes[index], face)) continue;
    best = index;
    best_cosine = cosine;
  }
  return best;
}

/// Of the planes that are near `face`, the one that moves it least; `held` if there is none.
uint32_t cheapest_plane(std::span<const Plane> planes, const Face& face, uint32_t held, const PlaneSearch& search,
                        float across_m) {
  const glm::vec3 middle = face.middle();
  float least_m2 = std::numeric_limits<float>::max();
  for (uint32_t index = 0; index < planes.size(); ++index) {
    const Plane& plane = planes[index];
    // The middle moves no more than the corners do, and rules most planes out.
    const float middle_m = glm::dot(plane.normal, middle) - plane.offset_m;
    if (middle_m * middle_m >= least_m2) continue;
    const glm::vec4 moves_m = face.heights_along(plane.normal) - plane.offset_m;
    const float cosine = cosine_between(plane, face);
    const float cost_m2 = glm::dot(moves_m, moves_m) / 4 + across_m * across_m * (1 - cosine * cosine);
    if (cost_m2 >= least_m2 || !search.is_near(plane, face)) continue;
    least_m2 = cost_m2;
    held = index;
  }
  return held;
}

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

/// `plane` turned to the mean normal of `faces`, if they all stay near it. A search stops anywhere within the
/// tolerance, which would leave even one flat sheet askew. An upright plane stays so.
Plane aligned(const Plane& plane, std::span<const Face> faces, const PlaneSearch& search) {
  glm::vec3 facing(0);
  glm::vec3 middle(0);
  for (const Face& face : faces) {
    facing += face.normal * std::copysign(face.area_m2, glm::dot(face.normal, plane.normal));
    middle += face.middle() / static_cast<float>(faces.size());
  }
  if (plane.normal.y == 0) facing.y = 0;
  const glm::vec3 normal = normalize_or(facing, plane.normal);
  const Plane turned{normal, glm::dot(normal, middle)};
  return std::ranges::all_of(faces, [&](const Face& face) { return search.is_near(turned, face); }) ? turned : plane;
}

/// Hanging strands show little from straight above, and only planes that are edge-on from there can do the same.
Plane stood_upright(const Plane& plane, std::span<const Face> faces, const PlaneSearch& search) {
  if (std::abs(plane.normal.y) >= std::sin(search.upright_rad)) return plane;
  const Validity is_valid(search);
  // The sum of the middles times the areas, then that of the areas.
  const auto moment_on = [&](const Plane& taker) {
    glm::vec4 sum(0);
    for (const Face& face : faces) {
      if (is_valid(taker, face)) sum += glm::vec4(face.middle(), 1) * face.area_m2;
    }
    return sum;
  };
  const glm::vec4 held = moment_on(plane);
  if (held.w == 0) return plane;
  const glm::vec3 normal = glm::normalize(glm::vec3(plane.normal.x, 0, plane.normal.z));
  const Plane upright{normal, glm::dot(normal, glm::vec3(held) / held.w)};
  return moment_on(upright).w > 0.4F * held.w ? upright : plane;
}

/// Planes for all but the strays of `faces`, which are not empty.
std::vector<Plane> take_planes(auto finder, std::span<Face> faces, const PlaneSearch& search) {
  const Validity is_valid(search);
  std::vector<Plane> planes;
  const double stray_m2 = search.stray_share * area_of(faces);
  do {
    Plane plane = stood_upright(finder.next(faces), faces, search);
    const auto stays = [&](const Face& face) { return !is_valid(plane, face); };
    if (std::ranges::all_of(faces, stays)) plane = own_plane(std::ranges::max(faces, {}, &Face::area_m2));
    const std::span<Face> taken = std::ranges::stable_partition(faces, stays);
    if (taken.empty()) break;
    planes.push_back(centred(aligned(plane, taken, search), taken, search.tolerance_m));
    finder.remove(taken);
    faces = faces.first(faces.size() - taken.size());
  } while (area_of(faces) > stray_m2);
  return planes;
}

/// `faces` lie within `radius_m` of the origin.
std::vector<Plane> greedy_planes(std::vector<Face> faces, float radius_m, const PlaneSearch& search) {
  return search.method == Method::density ? take_planes(DensityFinder(faces, radius_m, search), faces, search)
                                          : take_planes(StochasticFinder(search), faces, search);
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
      const std::optional<size_t> plane =
          first_to_take(std::span(cover.planes).subspan(first), faces[face], search, validity);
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
  if (!search.tilt_cost) return cover;
  for (size_t face = 0; face < faces.size(); ++face) {
    uint32_t& held = cover.plane_of[face];
    held = cheapest_plane(cover.planes, faces[face], held, search, *search.tilt_cost * search.tolerance_m);
  }
  return cover;
}

}  // namespace forestlod::billboard_clouds
