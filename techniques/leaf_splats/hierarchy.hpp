#pragma once

#include "techniques/leaf_splats/clump.hpp"

namespace forestlod::leaf_splats {

/// As a node's size: its splats are never drawn.
inline constexpr float never_fine_m = 1e15F;

struct Hierarchy {
  std::vector<Node> nodes;
  std::vector<PackedSplat> splats;
  /// The most passes that a walk from the root takes.
  uint32_t steps = 1;

  /// Renumbers `other` to follow what is here. Its elements keep their numbers.
  void append(const Hierarchy& other);
  /// The nodes at each depth of one hierarchy, with those that end above it.
  std::vector<std::vector<uint32_t>> cuts() const;

  static void fields(auto& self, auto& visit) { visit(self.nodes, self.splats, self.steps); }
};

struct Branching {
  Kind kind;
  /// A power of two. The first nodes all hold every element, with one splat, then two, and so on up to this.
  uint32_t splats_a_node = 32;
  /// A node of no more elements has no children.
  size_t most_elements = 96;
  std::span<const Joint> joints;
};

/// Halves `elements` again and again, and leaves them in the order of the nodes. Each node's splats are the parts that
/// come of always halving the one with the most distortion. Gains are 1.
Hierarchy build_hierarchy(std::span<Clump> elements, const Branching& branching);

}  // namespace forestlod::leaf_splats
