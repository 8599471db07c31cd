#pragma once

#include <optional>
#include <vector>

#include "techniques/billboard_clouds/plane_search.hpp"

namespace forestlod::billboard_clouds {

/// A box of plane space, cut into bins that each hold a density. Its axes are the normal's azimuth, the normal's angle
/// from +Y, and the offset. Offsets are signed and angles may run past their range, so no edge needs wrapping.
class PlaneBins {
 public:
  /// Every plane that passes within `radius_m` of the origin.
  static PlaneBins all_planes(float radius_m, const PlaneSearch& search);
  /// `bin` and its 26 neighbours, each cut in 8, and empty.
  PlaneBins refined(glm::ivec3 bin) const;

  /// A `count` of -1 takes a face out again.
  void add(const Face& face, int count);
  /// Among the bins that are valid for some face.
  std::optional<glm::ivec3> densest() const;

  /// Whether some plane in `bin` is valid for `face`. It errs toward yes.
  bool is_valid(glm::ivec3 bin, const Face& face) const;
  Plane centre_of(glm::ivec3 bin) const;

 private:
  struct Bin {
    double density = 0;
    int faces = 0;
  };
  struct Offsets {
    float low_m;
    float high_m;
  };

  PlaneBins(glm::vec3 low, glm::vec3 step, glm::ivec3 size, const PlaneSearch& search);

  std::optional<Offsets> valid_offsets(int x, int y, const Face& face) const;
  void add_to_row(int x, int y, Offsets valid, const Face& face, int count);
  float centre_offset_m(int z) const;
  /// From -1 to `size_.z`, where the two ends stand for all that is outside.
  int slice_at(float offset_m) const;

  glm::vec3 low_;
  glm::vec3 step_;
  glm::ivec3 size_;
  PlaneSearch search_;
  /// A face that tilts further than this from a bin's centre tilts too far from all its planes.
  float least_cosine_;
  Image<glm::vec3> corner_normals_;
  Image<glm::vec3> centre_normals_;
  /// A row for each normal.
  Image<Bin> bins_;
};

}  // namespace forestlod::billboard_clouds
