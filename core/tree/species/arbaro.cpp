#include "core/tree/species/arbaro.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/base/math.hpp"
#include "core/tree/species/arbaro_file.hpp"

namespace forestlod {
namespace {

constexpr Range any_angle_deg{-3600, 3600};
constexpr Range not_negative{0, 10'000};
constexpr Range any_number{-10'000, 10'000};

/// Reads parameters whose names share a prefix: a level's digit, or nothing.
struct Reader {
  const ArbaroFile& file;
  std::string prefix;

  float number(const char* name, Range range, double fallback = 0) const {
    return static_cast<float>(file.value(prefix + name, fallback).number(range));
  }
  int whole(const char* name, Range range, int fallback = 0) const {
    return file.value(prefix + name, fallback).integer(range);
  }
  /// Of a value that strays equally either way.
  float variation(const char* name) const { return std::abs(number(name, any_number)); }
  Shape shape(const char* name, Shape fallback) const {
    return static_cast<Shape>(whole(name, {0, static_cast<int>(Shape::envelope)}, static_cast<int>(fallback)));
  }
};

/// Levels past the third repeat its parameters.
Reader level_of(const ArbaroFile& file, int level) { return {file, std::to_string(std::min(level, 3))}; }

Crown read_crown(const Reader& tree) {
  return {.size_m = tree.number("Scale", {0.05, 150}, 10),
          .size_var_m = tree.variation("ScaleV"),
          .base_share = tree.number("BaseSize", {0, 1}, 0.25),
          .shape = tree.shape("Shape", Shape::conical),
          .envelope_width = tree.number("PruneWidth", not_negative, 0.5),
          .envelope_peak = tree.number("PruneWidthPeak", {0, 1}, 0.5),
          .envelope_power_low = tree.number("PrunePowerLow", not_negative, 0.5),
          .envelope_power_high = tree.number("PrunePowerHigh", not_negative, 0.5)};
}

StemForm read_form(const Reader& level, double default_length) {
  return {.length = level.number("Length", not_negative, default_length),
          .length_var = level.variation("LengthV"),
          .taper = level.number("Taper", {0, 3}, 1),
          .segments = level.whole("CurveRes", not_negative, 3),
          .curve_deg = level.number("Curve", any_angle_deg),
          .curve_back_deg = level.number("CurveBack", any_angle_deg),
          .curve_var_deg = level.number("CurveV", any_angle_deg),
          .splits_per_segment = level.number("SegSplits", not_negative),
          .split_angle_deg = std::abs(level.number("SplitAngle", any_angle_deg)),
          .split_angle_var_deg = level.variation("SplitAngleV"),
          .split_error = SplitError::level};
}

Placement read_placement(const Reader& level, int count) {
  return {.count = count,
          .down_angle_deg = level.number("DownAngle", any_angle_deg, 30),
          .down_angle_var_deg = level.number("DownAngleV", any_angle_deg),
          .rotate_deg = level.number("Rotate", any_angle_deg, 120),
          .rotate_var_deg = level.variation("RotateV")};
}

TrunkOp read_trunk(const Reader& tree, const Reader& level) {
  const float scale = level.number("Scale", {0.0001, 10'000}, 1);
  TrunkOp trunk{.form = read_form(level, 1),
                .radius_ratio = tree.number("Ratio", not_negative, 0.05) * scale,
                .radius_var = level.variation("ScaleV") / scale,
                .flare = tree.number("Flare", {-1, 10'000}, 0.5),
                .lobes = tree.whole("Lobes", not_negative),
                .lobe_depth = tree.number("LobeDepth", not_negative),
                .count = level.whole("Branches", {0, 64}, 1),
                .splay_deg = std::abs(level.number("DownAngle", any_angle_deg)),
                .splay_var_deg = level.variation("DownAngleV")};
  trunk.form.base_splits = level.whole("BaseSplits", {0, 16});
  // Trunks that Arbaro stands apart rise from one foot here, so they lean as far apart by their middles.
  if (trunk.count > 1) {
    const float half_length_m = std::max(read_crown(tree).size_m * trunk.form.length / 2, 0.01F);
    trunk.splay_var_deg += std::min(glm::degrees(level.number("BranchDist", not_negative) / half_length_m), 30.0F);
  }
  return trunk;
}

LevelOp read_level(const Reader& tree, int depth) {
  const Reader level = level_of(tree.file, depth);
  LevelOp op{.placement = read_placement(level, level.whole("Branches", not_negative, 10)),
             .form = read_form(level, 0.5),
             .radius_power = tree.number("RatioPower", any_number, 1),
             .prune_ratio = tree.number("PruneRatio", {0, 1})};
  // The paper spares the trunk and the first level.
  if (depth > 1) op.form.attraction_up = tree.number("AttractionUp", any_number);
  return op;
}

LeavesOp read_leaves(const Reader& tree, const Reader& level) {
  const int leaves = tree.whole("Leaves", any_number);
  const float quality = tree.number("LeafQuality", {0.000001, 100}, 1);
  return {
      .placement = read_placement(level, static_cast<int>(std::ceil(static_cast<float>(std::abs(leaves)) * quality))),
      .distribution = tree.shape("LeafDistrib", Shape::tapered_cylindrical),
      .fan = leaves < 0,
      .length_m = tree.number("LeafScale", not_negative, 0.2) / std::sqrt(quality),
      .bend = tree.number("LeafBend", {0, 1}, 0.3)};
}

/// Arbaro's ranges are wider than these in places, mostly down to sizes of 0.
void clamp_to_ranges(const Params& params) {
  for (const Param& param : params) {
    if (int* const* whole = std::get_if<int*>(&param.member)) {
      **whole = static_cast<int>(std::clamp<double>(**whole, param.range.low, param.range.high));
    } else if (float* const* number = std::get_if<float*>(&param.member)) {
      **number = static_cast<float>(std::clamp<double>(**number, param.range.low, param.range.high));
    }
  }
}

}  // namespace

bool is_arbaro_file(const std::filesystem::path& file) { return lower_extension(file) == ".xml"; }

Species read_arbaro(const std::filesystem::path& file) {
  const ArbaroFile parameters(file);
  const Reader tree{parameters};
  Species species{.name = parameters.species_name(), .crown = read_crown(tree)};
  const int levels = std::max(tree.whole("Levels", {0, 9}, 3), 1);
  species.recipe.push_back({"trunk", read_trunk(tree, level_of(parameters, 0))});
  for (int level = 1; level < levels; ++level) {
    species.recipe.push_back({"level" + std::to_string(level), read_level(tree, level)});
  }
  species.recipe.push_back({"leaves", read_leaves(tree, level_of(parameters, levels))});
  species.leaf.width_scale = tree.number("LeafScaleX", not_negative, 0.5);
  // Some files are of grasses, whose stalks are thinner than any twig.
  species.mesh.min_radius_m = species.crown.size_m / 10'000;

  clamp_to_ranges(species.crown.params());
  clamp_to_ranges(species.mesh.params());
  clamp_to_ranges(species.leaf.params());
  for (Op& op : species.recipe) clamp_to_ranges(op.params());
  check_growth_limits(species, JsonNode(Json(), file.string()));
  return species;
}

}  // namespace forestlod
