#include "techniques/billboard_clouds/plane_bins.hpp"

#include <algorithm>

namespace forestlod::billboard_clouds {
namespace {

/// `size` normals, `step` apart from `first` on.
Image<glm::vec3> normal_grid(glm::vec2 first, glm::vec2 step, glm::ivec2 size) {
  Image<glm::vec3> normals(size.x, size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::vec2 angles = first + step * glm::vec2(x, y);
      const float ring = std::sin(angles.y);
      normals.at(x, y) = {ring * std::cos(angles.x), std::cos(angles.y), ring * std::sin(angles.x)};
    }
  }
  return normals;
}

}  // namespace

PlaneBins::PlaneBins(glm::vec3 low, glm::vec3 step, glm::ivec3 size, const PlaneSearch& search)
    : low_(low),
      step_(step),
      size_(size),
      search_(search),
      least_cosine_(std::cos(search.max_tilt_rad + glm::length(glm::vec2(step)) / 2)),
      corner_normals_(normal_grid(low, step, glm::ivec2(size) + 1)),
      centre_normals_(normal_grid(low + step / 2.0F, step, size)),
      bins_(size.z, size.x * size.y) {}

PlaneBins PlaneBins::all_planes(float radius_m, const PlaneSearch& search) {
  const float reach_m = radius_m + search.tolerance_m;
  const glm::ivec3 size(32, 8, std::min(std::ceil(2 * reach_m / search.tolerance_m), 64.0F));
  return {{0, 0, -reach_m}, glm::vec3(2 * pi, pi / 2, 2 * reach_m) / glm::vec3(size), size, search};
}

PlaneBins PlaneBins::refined(glm::ivec3 bin) const {
  return {low_ + step_ * glm::vec3(bin - 1), step_ / 2.0F, glm::ivec3(6), search_};
}

std::optional<PlaneBins::Offsets> PlaneBins::valid_offsets(int x, int y, const Face& face) const {
  if (std::abs(glm::dot(centre_normals_.at(x, y), face.normal)) < least_cosine_) return {};
  const auto heights = [&](int right, int down) { return face.heights_along(corner_normals_.at(x + right, y + down)); };
  const std::array at{heights(0, 0), heights(1, 0), heights(0, 1), heights(1, 1)};
  const Offsets offsets{greatest(glm::min(glm::min(at[0], at[1]), glm::min(at[2], at[3]))) - search_.tolerance_m,
                        least(glm::max(glm::max(at[0], at[1]), glm::max(at[2], at[3]))) + search_.tolerance_m};
  if (offsets.low_m > offsets.high_m) return {};
  return offsets;
}

int PlaneBins::slice_at(float offset_m) const {
  return static_cast<int>(std::clamp((offset_m - low_.z) / step_.z + 1, 0.0F, static_cast<float>(size_.z + 1))) - 1;
}

float PlaneBins::centre_offset_m(int z) const { return low_.z + step_.z * (static_cast<float>(z) + 0.5F); }

void PlaneBins::add(const Face& face, int count) {
  for (int y = 0; y < size_.y; ++y) {
    for (int x = 0; x < size_.x; ++x) {
      if (const std::optional<Offsets> valid = valid_offsets(x, y, face)) add_to_row(x, y, *valid, face, count);
    }
  }
}

void PlaneBins::add_to_row(int x, int y, Offsets valid, const Face& face, int count) {
  const auto for_bins = [&](int first, int last, auto change) {
    for (int z = std::max(first, 0); z <= std::min(last, size_.z - 1); ++z) change(bins_.at(z, y * size_.x + x), z);
  };
  const glm::vec3 normal = centre_normals_.at(x, y);
  const glm::vec4 heights = face.heights_along(normal);
  const double projected_m2 = double{face.area_m2} * std::abs(glm::dot(normal, face.normal)) * count;
  const int first = slice_at(valid.low_m);
  const int last = slice_at(valid.high_m);
  for_bins(first, last, [&](Bin& bin, int z) {
    // Ties go to the bin nearest its faces. Else refinement closes in on the very edge of validity, and misses.
    constexpr double tie_break = 1e-4;
    const glm::dvec4 misses = (heights - centre_offset_m(z)) / (search_.tolerance_m + step_.z);
    bin.density += projected_m2 * (1 - tie_break * glm::dot(misses, misses));
    bin.faces += count;
  });

  // A plane that stops just short of a face, coming from the centre, would leave it as a costly remnant.
  const auto penalise = [&](Bin& bin, int) { bin.density -= projected_m2 * search_.penalty; };
  if (valid.low_m > 0) for_bins(slice_at(valid.low_m - search_.tolerance_m), first - 1, penalise);
  if (valid.high_m < 0) for_bins(last + 1, slice_at(valid.high_m + search_.tolerance_m), penalise);
}

std::optional<glm::ivec3> PlaneBins::densest() const {
  const auto best = std::ranges::max_element(bins_.pixels, {}, [](const Bin& bin) {
    return bin.faces > 0 ? bin.density : std::numeric_limits<double>::lowest();
  });
  if (best->faces == 0) return {};
  const auto index = static_cast<int>(best - bins_.pixels.begin());
  return glm::ivec3(index / size_.z % size_.x, index / size_.z / size_.x, index % size_.z);
}

bool PlaneBins::is_valid(glm::ivec3 bin, const Face& face) const {
  const std::optional<Offsets> valid = valid_offsets(bin.x, bin.y, face);
  return valid && slice_at(valid->low_m) <= bin.z && bin.z <= slice_at(valid->high_m);
}

Plane PlaneBins::centre_of(glm::ivec3 bin) const { return {centre_normals_.at(bin.x, bin.y), centre_offset_m(bin.z)}; }

}  // namespace forestlod::billboard_clouds
