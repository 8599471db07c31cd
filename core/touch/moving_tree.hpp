#pragma once

#include <optional>

#include "core/scene/stand.hpp"
#include "core/touch/springs.hpp"

namespace forestlod {

/// A stem, or a leaf of the prototype.
struct PartId {
  uint32_t joint = 0;
  std::optional<uint32_t> leaf;
};

/// A point of a part that must move by at least `need_m` along `normal` in this step. In tree space, with no wind.
struct Push {
  PartId part;
  glm::vec3 point{0};
  glm::vec3 normal{0};
  float need_m = 0;
};

/// The springs of one tree that a body is near or has disturbed.
class MovingTree {
 public:
  /// `stand` and `stems`, which are its `stem_springs`, must outlive it.
  MovingTree(const Stand& stand, std::span<const Spring> stems, float scale);

  /// Lets the springs act, then turns each pushed part and the stems that carry it, in inverse proportion to what
  /// resists them, until the pushes are met (position-based dynamics; Müller and others 2007).
  void step(std::span<const Push> pushes, float step_s);

  bool at_rest() const { return bending_.joints.empty() && bending_.leaves.empty(); }
  /// Says that a body near it has moved, or the air has.
  void disturb() { calm_s_ = 0; }
  /// Whether it has leant on a still body for so long that only the solver's noise is left. It then needs no steps.
  bool leans_at_rest() const { return leans_ && calm_s_ > 3; }
  const Bending& bending() const { return bending_; }
  /// Takes a part from rest to where it is.
  Rigid pose_of(const PartId& part) const;

 private:
  struct Hinge;
  class Solver;

  Spring spring_of(const PartId& part) const;
  Swing& swing_of(const PartId& part) { return part.leaf ? leaves_[*part.leaf] : stems_[part.joint]; }

  const Stand& stand_;
  std::span<const Spring> springs_;
  float scale_;
  std::vector<Swing> stems_;
  std::vector<Swing> leaves_;
  /// Lists the swings that are not at rest.
  Bending bending_;
  std::vector<Rigid> posed_;
  float calm_s_ = 0;
  bool leans_ = false;
};

}  // namespace forestlod
