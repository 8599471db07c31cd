#pragma once

#include <optional>

#include "core/tree/curl_variants.hpp"
#include "core/tree/uncurl/specimen.hpp"

namespace forestlod::uncurl {

/// A shape, and the few leaves from which it was worked out. Each of those is rebuilt within the tolerance.
class Family {
 public:
  /// Its shape is the leaf itself. `founder` must outlive it, like all that it takes in.
  explicit Family(const Specimen& founder);

  /// Makes a lone founder's shape flat, if the bends can do that.
  bool flatten();
  /// How the shape rebuilds `leaf`, if it does so within the tolerance.
  std::optional<CurlVariant> match(const Specimen& leaf) const;
  /// Works the shape out again with one more founder. Changes nothing unless all then fit.
  bool take_in(const Specimen& leaf);

  const Mesh& shape() const { return shape_; }
  const std::vector<const Specimen*>& founders() const { return founders_; }
  /// One for each founder.
  const std::vector<CurlVariant>& variants() const { return variants_; }

 private:
  using Leaves = std::vector<const Specimen*>;
  using Poses = std::vector<Pose>;

  Points shape_points() const;
  Pose pose_of(const Specimen& leaf) const;
  /// Guesses at the founders' poses and then the newcomer's.
  std::vector<Poses> starts_with(const Specimen& leaf) const;
  bool accepts(const Mesh& shape, const CurlVariant& variant, const Specimen& leaf) const;
  bool adopt(const Leaves& leaves, const Poses& poses, Relief relief);

  Leaves founders_;
  /// Empty while the shape is the first founder itself.
  Poses poses_;
  std::vector<CurlVariant> variants_{CurlVariant{}};
  std::vector<uint32_t> probes_;
  /// It has the first founder's triangles.
  Mesh shape_;
  Relief relief_ = Relief::free;
};

}  // namespace forestlod::uncurl
