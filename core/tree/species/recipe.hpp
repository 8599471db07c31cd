#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/base/params.hpp"

// The growth settings, after Weber and Penn 1995. recipe.cpp describes each one and gives its name in the paper.

namespace forestlod {

/// In the paper's order.
enum class Shape {
  conical,
  spherical,
  hemispherical,
  cylindrical,
  tapered_cylindrical,
  flame,
  inverse_conical,
  tend_flame,
  envelope
};

/// The tree's size and outline, which every op may read.
struct Crown {
  float size_m = 10;
  float size_var_m = 0;
  float base_share = 0.3F;
  Shape shape = Shape::spherical;
  float envelope_width = 0.5F;
  float envelope_peak = 0.5F;
  float envelope_power_low = 0.5F;
  float envelope_power_high = 0.5F;

  Params params();
};

/// What shares the running error that turns fractional splits into whole ones.
enum class SplitError { family, level };

/// How a stem runs from its foot to its tip.
struct StemForm {
  float length = 1;
  float length_var = 0;
  float taper = 1;
  int segments = 4;
  float curve_deg = 0;
  float curve_back_deg = 0;
  float curve_var_deg = 0;
  float sideways_var_deg = 0;
  float attraction_up = 0;
  float twist_deg = 0;
  float force_deg_m = 0;
  glm::vec3 force_direction{0, 1, 0};
  int base_splits = 0;
  float splits_per_segment = 0;
  float split_start_share = 0;
  float split_angle_deg = 0;
  float split_angle_var_deg = 0;
  float split_thinning = 0;
  SplitError split_error = SplitError::family;

  /// At the end of this segment, counted from 1.
  bool may_split(int segment) const {
    return segment < segments && static_cast<float>(segment) >= split_start_share * static_cast<float>(segments);
  }
  Params params();
};

/// Where branches or leaves sit on the stem that bears them, and which way they point.
struct Placement {
  int count = 10;
  int whorl = 1;
  float bare_share = 0;
  float tip_bias = 0;
  float down_angle_deg = 45;
  float down_angle_var_deg = 0;
  float rotate_deg = 137.5F;
  float rotate_var_deg = 0;

  Params params();
};

struct TrunkOp {
  StemForm form;
  float radius_ratio = 0.015F;
  float radius_var = 0;
  float flare = 0.5F;
  int lobes = 0;
  float lobe_depth = 0;
  float lean_deg = 0;
  int count = 1;
  float splay_deg = 0;
  float splay_var_deg = 0;

  Params params();
};

/// A level of branches, on the stems of the last level grown.
struct LevelOp {
  Placement placement;
  StemForm form{.length = 0.4F};
  float extra_length_m = 0;
  float radius_power = 1.2F;
  float prune_ratio = 0;

  Params params();
};

/// Leaves, on the stems of the last level grown.
struct LeavesOp {
  Placement placement;
  Shape distribution = Shape::tapered_cylindrical;
  bool fan = false;
  float length_m = 0.1F;
  float length_var_m = 0;
  float bend = 0;
  float roll_var_deg = 0;

  Params params();
};

/// Space colonisation: wood that grows from the last level towards points in the crown's envelope.
struct ColoniseOp {
  int points = 1000;
  float step = 0.02F;
  float influence_steps = 10;
  float kill_steps = 2;
  int rounds = 100;
  float stiffness = 0.5F;
  float rise = 0;
  float wander = 0.15F;
  float tip_radius_m = 0.004F;
  float pipe_power = 2.5F;

  size_t max_segments() const { return 16 * static_cast<size_t>(points); }
  Params params();
};

/// Roots that run from the trunk's foot into the ground. They bear nothing.
struct RootsOp {
  int count = 6;
  float height = 0.6F;
  float radius_share = 0.6F;
  float down_angle_deg = 105;
  StemForm form{.length = 0.12F, .length_var = 0.03F, .segments = 6, .sideways_var_deg = 90};

  Params params();
};

/// Cuts back all the branches grown so far.
struct PruneOp {
  bool to_envelope = true;
  float clearance_m = 0;
  float ragged_m = 0;

  Params params();
};

using OpSettings = std::variant<TrunkOp, LevelOp, LeavesOp, ColoniseOp, RootsOp, PruneOp>;
inline constexpr std::array<std::string_view, std::variant_size_v<OpSettings>> op_kinds{"trunk",    "level", "leaves",
                                                                                        "colonise", "roots", "prune"};

/// The defaults of `op_kinds[kind]`.
OpSettings default_op(size_t kind);

struct Op {
  /// Overrides find the op by it, and it keys the op's random stream.
  std::string name;
  OpSettings settings;

  Params params();
};

/// Run in order. The first op is the only trunk.
using Recipe = std::vector<Op>;

/// The most that a recipe could grow with any seed.
struct GrowthBound {
  double stems = 0;
  double segments = 0;
  double leaves = 0;
  double longest_stem_m = 0;
};

inline constexpr GrowthBound growth_limit{
    .stems = 500'000, .segments = 2'000'000, .leaves = 4'000'000, .longest_stem_m = 1000};

GrowthBound growth_bound(const Crown& crown, const Recipe& recipe);

}  // namespace forestlod
