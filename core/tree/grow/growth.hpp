#pragma once

#include <algorithm>
#include <vector>

#include "core/base/random.hpp"
#include "core/tree/grow/skeleton.hpp"
#include "core/tree/species/split_plan.hpp"

// What the ops of a recipe share.

namespace forestlod {

inline constexpr glm::vec3 x_axis{1, 0, 0};
inline constexpr glm::vec3 y_axis{0, 1, 0};
inline constexpr glm::vec3 z_axis{0, 0, 1};

/// The most that a branch's radius is of its parent's, so that its open foot stays inside.
inline constexpr float branch_radius_share = 0.85F;

/// A stem and its forks, which follow it in the skeleton.
struct Family {
  uint32_t first_stem = 0;
  uint32_t stem_count = 0;
  /// Stands for its place in the tree, and names its stream in every op.
  uint64_t key = 0;
  /// Its foot's offset over its parent's length.
  float parent_share = 1;
  /// The share of the next level's `count` that it bears.
  float vigour = 1;
};

/// A tree between two ops.
struct Growth {
  Crown crown;
  /// The crown's size for this seed.
  float size_m = 0;
  /// Undoes the trunk's lean, which the envelope shares.
  glm::quat upright_from_world{1, 0, 0, 0};
  Skeleton skeleton;
  /// The last level grown.
  std::vector<Family> families;
};

/// Each takes the op's own stream.
void apply(const TrunkOp& op, Random random, Growth& growth);
void apply(const LevelOp& op, Random random, Growth& growth);
void apply(const LeavesOp& op, Random random, Growth& growth);
void apply(const ColoniseOp& op, Random random, Growth& growth);
void apply(const RootsOp& op, Random random, Growth& growth);
void apply(const PruneOp& op, Random random, Growth& growth);

/// From -`variation` to `variation`.
inline float vary(Random& random, float variation) { return random.between(-variation, variation); }

/// A size that varies, but never falls below a tenth of `mean`.
inline float varied_size(Random& random, float mean, float variation) {
  return std::max(mean + vary(random, variation), mean / 10);
}

/// The paper's ShapeRatio. `ratio` runs from 0 at the crown's top to 1 at its base.
float shape_ratio(Shape shape, float ratio, const Crown& crown);

/// Whether the point is more than `margin_m` inside the side of the crown's envelope.
bool inside_envelope(const Growth& growth, glm::vec3 point, float margin_m = 0);

/// The angle of a unit vector from straight up.
float declination_deg(glm::vec3 direction);

/// `frame`, turned in a vertical plane so that its unit vector `direction` rises by `angle_deg`.
glm::quat raised(glm::quat frame, glm::vec3 direction, float angle_deg);

/// The least turn from one unit vector to another.
glm::quat turn_between(glm::vec3 from, glm::vec3 to);

/// What the growth force has to bend.
struct StemSize {
  float length_m = 0;
  float radius_m = 0;
};

/// A family of length 1 that starts at the origin along `frame`. Parents are indices into the result.
/// `splitter` is shared by all the families of an op.
std::vector<Stem> grow_family(const StemForm& form, StemSize size, glm::quat frame, Random random,
                              LevelSplitter& splitter);

/// Where a branch or a leaf starts.
struct Bud {
  uint32_t stem = 0;
  float offset_m = 0;
  /// From 1 where the parent starts to bear, to 0 at its tip.
  float ratio = 0;
  glm::vec3 position{0};
  glm::quat frame{1, 0, 0, 0};
  /// Its own stream, for whatever grows from it.
  Random random;
};

/// Spaces `count` buds along a family, dealing them to its forks in turn. `random` is the family's stream in this op.
std::vector<Bud> place_buds(const Growth& growth, const Family& family, const Placement& placement, int count,
                            Random random);

}  // namespace forestlod
