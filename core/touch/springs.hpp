#pragma once

#include "core/tree/hinges.hpp"

namespace forestlod {

/// A damped torsion spring, the same about every axis.
struct Spring {
  /// Of all that it carries, about its pivot. 0 for a hinge that cannot turn.
  float inertia_kg_m2 = 0;
  float stiffness_nm = 0;
  /// To the farthest point that it carries.
  float reach_m = 0;
  /// The stiffness of its wood as thick as it is drawn, which may be far stouter than the rig takes it. It bounds the
  /// turn.
  float firmness_nm = 0;

  /// On a tree of this scale, with lengths still in tree space.
  Spring scaled(float scale) const { return {inertia_kg_m2, stiffness_nm / (scale * scale), reach_m, firmness_nm}; }
  /// In radians a second. A limp stem is stiffened, so that it comes back in time.
  float frequency() const;
};

/// A stem is a cantilever of its wood: 3 E I / L, with the rigidity that the wind bends.
std::vector<Spring> stem_springs(const Prototype& prototype, const Hinges& hinges);
Spring leaf_spring(float length_m);

/// One hinge's state. Both are rotation vectors in tree space at rest.
struct Swing {
  glm::vec3 angles{0};
  glm::vec3 rate{0};

  bool at_rest() const { return angles == glm::vec3(0) && rate == glm::vec3(0); }
};

/// The rate after `step_s` with no contact, by implicit Euler. The air holds the tip under `fastest_m_s`.
glm::vec3 free_rate(const Spring& spring, const Swing& swing, float step_s, float fastest_m_s);

/// Whether what is left of the swing can never move the tip by more than `unseen_m`.
bool has_settled(const Spring& spring, const Swing& swing, float unseen_m);

}  // namespace forestlod
