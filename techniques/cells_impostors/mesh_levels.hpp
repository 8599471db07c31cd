#pragma once

#include <array>

#include "core/lod/level_choice.hpp"
#include "core/scene/scene.hpp"
#include "techniques/cells_impostors/leaf_cards.hpp"

namespace forestlod::cells_impostors {

inline constexpr glm::vec3 default_distances_m{35, 70, 150};

struct MeshLevel {
  /// With the prototype's materials.
  std::vector<Mesh> meshes;
  /// Empty where `meshes` holds the leaves.
  LeafCards cards;

  size_t triangles() const { return count_triangles(meshes) + cards.mesh.triangles(); }
  static void fields(auto& self, auto& visit) { visit(self.meshes, self.cards); }
};

/// What becomes of leaves that are over a budget.
enum class LeafReduction { baked, enlarged };
inline constexpr std::array<std::string_view, 2> leaf_reduction_names{"baked", "enlarged"};

struct Reduction {
  LeafReduction leaves = LeafReduction::baked;
  /// For the last level of every tree. A species can ask for them too.
  bool crossed_cards = false;

  static void fields(auto& self, auto& visit) { visit(self.leaves, self.crossed_cards); }
};

/// The most triangles in each of the three mesh levels.
std::array<size_t, 3> budgets_of(const Prototype& prototype);

/// A level for each of the last budgets: those that the tree's own mesh cannot stand in for.
std::vector<MeshLevel> reduce_tree(const Stand& stand, const Reduction& reduction = {});

}  // namespace forestlod::cells_impostors
