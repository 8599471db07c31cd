#pragma once

#include <optional>

#include "core/base/digest.hpp"
#include "core/tree/hinges.hpp"

namespace forestlod {

struct BentTree {
  uint32_t stand = 0;
  /// Among its stand's.
  uint32_t tree = 0;
  Bending bending;

  bool operator==(const BentTree&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.stand, self.tree, self.bending); }
};

/// The wall time of a step of the simulation.
struct StepTime {
  double refit_ms = 0;
  double rays_ms = 0;
  double solve_ms = 0;

  double total_ms() const { return refit_ms + rays_ms + solve_ms; }
};

/// Where a scene's bodies are at one moment, and the trees that they have disturbed.
struct Stir {
  std::vector<Rigid> limbs;
  /// In ascending order.
  std::vector<BentTree> trees;
  /// The mean over the steps since the last Stir. Empty with interaction off.
  std::optional<StepTime> step;

  Digest digest() const { return digest_of(limbs, trees); }
};

}  // namespace forestlod
