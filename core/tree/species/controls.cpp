#include "core/tree/species/controls.hpp"

#include <algorithm>
#include <cmath>

namespace forestlod {
namespace {

template <class Kind>
std::vector<Kind*> ops_of(Recipe& recipe) {
  std::vector<Kind*> found;
  for (Op& op : recipe) {
    if (auto* settings = std::get_if<Kind>(&op.settings)) found.push_back(settings);
  }
  return found;
}

void widen(GrowthPlan& plan, float factor) {
  plan.crown.envelope_width *= factor;
  const auto levels = ops_of<LevelOp>(plan.recipe);
  if (levels.empty()) return;
  levels.front()->form.length *= factor;
  levels.front()->form.length_var *= factor;
}

/// The twigs and the leaves on each take a square root apiece, so that the tree's leaves follow `factor`.
void thicken(Recipe& recipe, float factor) {
  const auto scale = [](int& count, float by) {
    if (count > 0) count = std::max(static_cast<int>(std::lround(static_cast<float>(count) * by)), 1);
  };
  const auto levels = ops_of<LevelOp>(recipe);
  const float each = levels.empty() ? factor : std::sqrt(factor);
  if (!levels.empty()) scale(levels.back()->placement.count, each);
  for (LeavesOp* leaves : ops_of<LeavesOp>(recipe)) scale(leaves->placement.count, each);
}

void enlarge_leaves(Recipe& recipe, float factor) {
  for (LeavesOp* leaves : ops_of<LeavesOp>(recipe)) {
    leaves->length_m *= factor;
    leaves->length_var_m *= factor;
  }
}

void set_height(GrowthPlan& plan, float height_m) {
  const float factor = height_m / plan.crown.size_m;
  plan.crown.size_m = height_m;
  plan.crown.size_var_m *= factor;
  for (LevelOp* level : ops_of<LevelOp>(plan.recipe)) level->extra_length_m *= factor;
  for (PruneOp* prune : ops_of<PruneOp>(plan.recipe)) {
    prune->clearance_m *= factor;
    prune->ragged_m *= factor;
  }

  // The crown keeps its cover. Leaves change in number, up to threefold, and then in size. A frond only changes in
  // size.
  const auto leaves = ops_of<LeavesOp>(plan.recipe);
  const bool fronds = std::ranges::all_of(leaves, [](const LeavesOp* op) { return op->placement.count <= 1; });
  const float more = fronds ? 1 : std::clamp(factor * factor, 1.0F / 3, 3.0F);
  thicken(plan.recipe, more);
  enlarge_leaves(plan.recipe, factor / std::sqrt(more));
}

void weep(Recipe& recipe, float droop) {
  const auto levels = ops_of<LevelOp>(recipe);
  for (LevelOp* level : levels) level->form.attraction_up -= droop * (level == levels.front() ? 0.7F : 4);
  for (ColoniseOp* colony : ops_of<ColoniseOp>(recipe)) colony->rise -= 0.4F * droop;
  if (droop > 0) recipe.push_back({"ground", PruneOp{.to_envelope = false, .clearance_m = 0.05F}});
}

void gnarl(StemForm& form, float factor) {
  // A negative value is a helix's slant, which is not random.
  if (form.curve_var_deg > 0) form.curve_var_deg *= factor;
  form.sideways_var_deg *= factor;
}

}  // namespace

Params control_params(Controls& controls) {
  return {
      {"height", &controls.height, {1, 60}, "Metres: the crown's `size_m`, with its variation in proportion"},
      {"spread", &controls.spread, {0.3, 2.5}, "Multiplies the first level's length and the envelope's width"},
      {"density", &controls.density, {0.2, 3}, "Multiplies the leaves, through the last level's count and their own"},
      {"leaf_size", &controls.leaf_size, {0.3, 3}, "Multiplies the leaves' length"},
      {"droop", &controls.droop, {-1, 2}, "0 as grown, 1 weeping, -1 upswept"},
      {"gnarl", &controls.gnarl, {0, 4}, "Multiplies the random bends of all wood"},
      {"lean", &controls.lean, {0, 30}, "Degrees added to the trunk's lean, whose direction is random"},
  };
}

GrowthPlan apply_controls(const Controls& controls, GrowthPlan plan) {
  if (controls.height > 0) set_height(plan, controls.height);
  widen(plan, controls.spread);
  thicken(plan.recipe, controls.density);
  weep(plan.recipe, controls.droop);
  enlarge_leaves(plan.recipe, controls.leaf_size);
  for (TrunkOp* trunk : ops_of<TrunkOp>(plan.recipe)) {
    gnarl(trunk->form, controls.gnarl);
    trunk->lean_deg += controls.lean;
  }
  for (LevelOp* level : ops_of<LevelOp>(plan.recipe)) gnarl(level->form, controls.gnarl);
  for (RootsOp* roots : ops_of<RootsOp>(plan.recipe)) gnarl(roots->form, controls.gnarl);
  for (ColoniseOp* colony : ops_of<ColoniseOp>(plan.recipe)) colony->wander *= controls.gnarl;
  return plan;
}

}  // namespace forestlod
