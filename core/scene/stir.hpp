#pragma once

#include <algorithm>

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

/// The wall time of some steps of the simulation, in all. It leaves out those with no contact.
struct StepTimes {
  int steps = 0;
  double refit_ms = 0;
  double rays_ms = 0;
  double solve_ms = 0;
  double longest_ms = 0;

  double total_ms() const { return refit_ms + rays_ms + solve_ms; }
  void add(const StepTimes& more) {
    *this = {steps + more.steps, refit_ms + more.refit_ms, rays_ms + more.rays_ms, solve_ms + more.solve_ms,
             std::max(longest_ms, more.longest_ms)};
  }
};

/// Where a scene's bodies are at one moment, and the trees that they have disturbed.
struct Stir {
  std::vector<Rigid> limbs;
  /// In ascending order.
  std::vector<BentTree> trees;
  /// Since the last Stir.
  StepTimes times;

  Digest digest() const { return digest_of(limbs, trees); }
};

}  // namespace forestlod
