#pragma once

#include <vector>

#include "techniques/billboard_clouds/face.hpp"

namespace forestlod::billboard_clouds {

/// What a cloud is made from, at one tolerance.
struct TreeParts {
  /// Those that are flat enough to go on a plane whole.
  std::vector<Leaf> leaves;
  /// How far a vertex of those lies from its leaf's rectangle at most.
  float bulge_m = 0;
  /// The other leaves, whose triangles go on planes singly.
  std::vector<Mesh> bent_leaves;
  /// Wood that is thinner than a texel.
  std::vector<Mesh> twigs;
  /// Wood that shows as a solid surface.
  std::vector<Mesh> limbs;
};

/// Measures a tree once, to sort it at any tolerance.
class PartSorter {
 public:
  /// `prototype` must outlive it.
  explicit PartSorter(const Prototype& prototype);

  /// A connected piece of wood is a limb if it is at least `limb_width_m` wide.
  TreeParts sort(float tolerance_m, float limb_width_m) const;

  const std::vector<LeafShape>& shapes() const { return shapes_; }
  /// Of the widest piece.
  float trunk_width_m() const { return trunk_width_m_; }

 private:
  const Prototype& prototype_;
  std::vector<LeafShape> shapes_;
  /// For each base leaf, how far a vertex lies from its quad at most.
  std::vector<float> bulges_;
  /// For each triangle of each wood mesh, the width of its piece.
  std::vector<std::vector<float>> widths_m_;
  float trunk_width_m_ = 0;
};

}  // namespace forestlod::billboard_clouds
