#include <algorithm>
#include <cmath>

#include "core/tree/species/recipe.hpp"
#include "core/tree/species/split_plan.hpp"

namespace forestlod {
namespace {

/// Follows a recipe, op by op, with every count and length at its greatest.
class Bounder {
 public:
  explicit Bounder(const Crown& crown) : size_m_(crown.size_m + crown.size_var_m) {}

  void operator()(const TrunkOp& op) {
    parents_ = op.count;
    parent_length_m_ = add_stems(op.form, parents_, size_m_);
  }
  void operator()(const LevelOp& op) {
    parents_ *= op.placement.count;
    parent_length_m_ = add_stems(op.form, parents_, parent_length_m_ + op.extra_length_m / op.form.length);
  }
  void operator()(const ColoniseOp& op) {
    parents_ = op.points;
    parent_length_m_ = size_m_ * op.step * op.rounds;
    bound_.stems += parents_;
    bound_.segments += static_cast<double>(op.max_segments());
    bound_.longest_stem_m = std::max(bound_.longest_stem_m, parent_length_m_);
  }
  void operator()(const LeavesOp& op) { bound_.leaves += parents_ * op.placement.count; }
  void operator()(const RootsOp& op) { add_stems(op.form, op.count, size_m_); }
  void operator()(const PruneOp& /*op*/) {}

  const GrowthBound& bound() const { return bound_; }

 private:
  /// Returns their greatest length.
  double add_stems(const StemForm& form, double count, double room_m) {
    if (form.split_error == SplitError::level) {
      add_planned_forks(form, count);
    } else {
      add_forks(form, count);
    }
    const double length_m = room_m * (form.length + form.length_var);
    bound_.longest_stem_m = std::max(bound_.longest_stem_m, length_m);
    return length_m;
  }

  /// Error diffusion keeps a family's splits within one of the exact share.
  void add_forks(const StemForm& form, double count) {
    double forks = 1 + form.base_splits;
    double segments = 0;
    for (int segment = 1; segment < form.segments && segments <= growth_limit.segments; ++segment) {
      segments += forks;
      forks = 1 + form.base_splits + std::ceil(segments * form.splits_per_segment);
    }
    bound_.stems += count * forks;
    bound_.segments += count * (segments + forks);
  }

  /// These splits are the same for every seed, so they are counted, until a limit is passed.
  void add_planned_forks(const StemForm& form, double count) {
    bound_.stems += count;
    bound_.segments += count * form.segments;
    LevelSplitter splitter(form);
    for (int family = 0; family < count && bound_.stems <= growth_limit.stems; ++family) {
      const std::vector<Split> forks = splitter.next_family();
      bound_.stems += static_cast<double>(forks.size() - 1);
      for (const Split& fork : std::span(forks).subspan(1)) bound_.segments += form.segments - fork.segment;
    }
  }

  double size_m_;
  double parents_ = 0;
  double parent_length_m_ = 0;
  GrowthBound bound_;
};

}  // namespace

GrowthBound growth_bound(const Crown& crown, const Recipe& recipe) {
  Bounder bounder(crown);
  for (const Op& op : recipe) std::visit(bounder, op.settings);
  return bounder.bound();
}

}  // namespace forestlod
