#include "core/tree/species/recipe.hpp"

namespace forestlod {
namespace {

constexpr std::array<std::string_view, 9> shape_names{"conical",         "spherical",           "hemispherical",
                                                      "cylindrical",     "tapered_cylindrical", "flame",
                                                      "inverse_conical", "tend_flame",          "envelope"};

constexpr std::array<std::string_view, 2> split_error_names{"family", "level"};

Params joined(std::initializer_list<Params> lists) {
  Params all;
  for (const Params& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace

Params Crown::params() {
  return {
      {"size_m", &size_m, {0.05, 150}, "Scale: the length of a trunk whose `length` is 1"},
      {"size_var_m", &size_var_m, {0, 150}, "ScaleV"},
      {"base_share", &base_share, {0, 0.99}, "BaseSize: the share of the size below the first branch"},
      {"shape", Choice(&shape, shape_names), {}, "Shape: how the first level's length changes up the trunk"},
      {"envelope_width", &envelope_width, {0.01, 4}, "PruneWidth: the envelope's greatest radius, over the size"},
      {"envelope_peak", &envelope_peak, {0, 1}, "PruneWidthPeak: where it is widest, from the crown's base up"},
      {"envelope_power_low", &envelope_power_low, {0, 10}, "PrunePowerLow: under 1 bulges below the peak"},
      {"envelope_power_high", &envelope_power_high, {0, 10}, "PrunePowerHigh: under 1 bulges above the peak"},
  };
}

Params StemForm::params() {
  return {
      {"length", &length, {0.001, 32}, "nLength: over the parent's length, or for a trunk or root over the size"},
      {"length_var", &length_var, {0, 32}, "nLengthV"},
      {"taper", &taper, {0, 3}, "nTaper: 0 a cylinder, 1 a cone, 2 a rounded end, 3 a string of beads"},
      {"segments", &segments, {1, 64}, "nCurveRes: straight pieces in a stem"},
      {"curve_deg", &curve_deg, {-720, 720}, "nCurve: the whole bend, away from the parent's tip"},
      {"curve_back_deg", &curve_back_deg, {-720, 720}, "nCurveBack: unless 0, the bend of the outer half"},
      {"curve_var_deg", &curve_var_deg, {-90, 1800}, "nCurveV; a negative value makes a helix of that slant"},
      {"sideways_var_deg", &sideways_var_deg, {0, 1800}, "As `curve_var_deg`, across the plane of the curve"},
      {"attraction_up", &attraction_up, {-10, 10}, "AttractionUp: bends towards the sky, or if negative the ground"},
      {"twist_deg", &twist_deg, {-1440, 1440}, "The whole turn about its own axis, which its bends and buds follow"},
      {"force_deg_m", &force_deg_m, {-720, 720}, "The growth force: how fast it turns wood of 1 cm radius, in a metre"},
      {"force_direction", &force_direction, {-1, 1}, "Where the growth force pulls; a negative force pushes"},
      {"base_splits", &base_splits, {0, 16}, "0BaseSplits: new forks where splitting starts"},
      {"splits_per_segment", &splits_per_segment, {0, 4}, "nSegSplits: mean new forks at a segment's end"},
      {"split_start_share", &split_start_share, {0, 1}, "The share of the length that never splits"},
      {"split_angle_deg", &split_angle_deg, {0, 180}, "nSplitAngle"},
      {"split_angle_var_deg", &split_angle_var_deg, {0, 180}, "nSplitAngleV"},
      {"split_thinning", &split_thinning, {0, 1}, "0 keeps the radius at a fork; 1 shares out the cross-section"},
      {"split_error",
       Choice(&split_error, split_error_names),
       {},
       "What shares the running error of fractional splits"},
  };
}

Params Placement::params() {
  return {
      {"count", &count, {0, 10'000}, "nBranches or Leaves: the most on one stem, its forks included"},
      {"whorl", &whorl, {1, 16}, "How many of them share a node, evenly around it"},
      {"bare_share", &bare_share, {0, 0.99}, "The share of the parent, from its foot, that bears none"},
      {"tip_bias", &tip_bias, {0, 1}, "0 spaces them evenly; 1 crowds them towards the parent's tip"},
      {"down_angle_deg", &down_angle_deg, {-180, 180}, "nDownAngle: from the parent's heading"},
      {"down_angle_var_deg", &down_angle_var_deg, {-180, 180}, "nDownAngleV; if negative, narrows towards the tip"},
      {"rotate_deg", &rotate_deg, {-360, 360}, "nRotate: about the parent; if negative, they alternate sides"},
      {"rotate_var_deg", &rotate_var_deg, {0, 360}, "nRotateV"},
  };
}

Params TrunkOp::params() {
  const Params own{
      {"radius_ratio", &radius_ratio, {0.0005, 0.5}, "Ratio times 0Scale: the radius over the length"},
      {"radius_var", &radius_var, {0, 0.9}, "0ScaleV, as a share of the radius"},
      {"flare", &flare, {0, 10}, "Flare: the radius added at the ground, as a share"},
      {"lobes", &lobes, {0, 16}, "Lobes: ridges around the trunk"},
      {"lobe_depth", &lobe_depth, {0, 0.9}, "LobeDepth, as a share of the radius"},
      {"lean_deg", &lean_deg, {0, 60}, "Tilts the trunk and the envelope, in a random direction"},
      {"count", &count, {1, 64}, "0Branches: trunks that rise from one foot"},
      {"splay_deg", &splay_deg, {0, 90}, "0DownAngle: how far they lean apart"},
      {"splay_var_deg", &splay_var_deg, {0, 90}, "0DownAngleV"},
  };
  return joined({form.params(), own});
}

Params LevelOp::params() {
  const Params own{
      {"extra_length_m", &extra_length_m, {0, 10}, "Added to every stem, so that those on short parents are not tiny"},
      {"radius_power", &radius_power, {0, 5}, "RatioPower: how fast the radius falls with the length"},
      {"prune_ratio", &prune_ratio, {0, 1}, "PruneRatio: 1 shortens every stem to fit the crown's envelope"},
  };
  return joined({placement.params(), form.params(), own});
}

Params LeavesOp::params() {
  const Params own{
      {"distribution", Choice(&distribution, shape_names), {}, "How the count changes from inner stems to outer"},
      {"fan", &fan, {}, "Negative Leaves: all spread from the tip, across `rotate_deg`"},
      {"length_m", &length_m, {0.001, 10}, "LeafScale: of a leaf with its stalk, or of a bunch of needles"},
      {"length_var_m", &length_var_m, {0, 10}, "Random change in the length"},
      {"bend", &bend, {0, 1}, "Bend: how far leaves turn to face outwards and up"},
      {"roll_var_deg", &roll_var_deg, {0, 180}, "Random turn about the midrib"},
  };
  return joined({placement.params(), own});
}

Params ColoniseOp::params() {
  return {
      {"points", &points, {1, 100'000}, "Attraction points in the envelope, and the most stems that grow"},
      {"step", &step, {0.002, 0.2}, "A segment's length, over the size"},
      {"influence_steps", &influence_steps, {2, 32}, "How far a point pulls"},
      {"kill_steps", &kill_steps, {1, 16}, "How near wood comes before a point is used up"},
      {"rounds", &rounds, {1, 500}, "The most steps that a stem takes"},
      {"stiffness", &stiffness, {0, 2}, "The weight of the last heading, where the points' pull has 1"},
      {"rise", &rise, {-1, 1}, "The weight of a pull upwards"},
      {"wander", &wander, {0, 1}, "The weight of a random pull"},
      {"tip_radius_m", &tip_radius_m, {0.0005, 0.1}, "Of every tip"},
      {"pipe_power", &pipe_power, {1.5, 4}, "A radius to this power is the sum of those that it feeds"},
  };
}

Params RootsOp::params() {
  const Params own{
      {"count", &count, {0, 64}, "Roots around the trunk"},
      {"height", &height, {0, 20}, "Where they leave the trunk's axis, over its radius"},
      {"radius_share", &radius_share, {0.05, 0.85}, "The most that their radius is, over the trunk's there"},
      {"down_angle_deg", &down_angle_deg, {60, 180}, "From straight up"},
  };
  return joined({own, form.params()});
}

Params PruneOp::params() {
  return {
      {"to_envelope", &to_envelope, {}, "Cuts wood where it leaves the crown's envelope"},
      {"clearance_m", &clearance_m, {0, 150}, "Cuts wood that hangs below this height"},
      {"ragged_m", &ragged_m, {0, 10}, "Each stem is cut up to this much further in"},
  };
}

OpSettings default_op(size_t kind) {
  return std::array<OpSettings, op_kinds.size()>{TrunkOp{}, LevelOp{}, LeavesOp{}, ColoniseOp{}, RootsOp{}, PruneOp{}}
      .at(kind);
}

Params Op::params() {
  return std::visit([](auto& op) { return op.params(); }, settings);
}

}  // namespace forestlod
