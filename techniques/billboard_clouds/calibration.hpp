#pragma once

#include <span>
#include <vector>

#include "core/scene/scene.hpp"
#include "techniques/billboard_clouds/billboard.hpp"

namespace forestlod::billboard_clouds {

/// Planes scatter clumps of leaves, which swells a crown, and show nothing edge-on, which thins it. This measures what
/// the source covers from a fixed set of directions, and makes clouds cover the same.
class Calibration {
 public:
  /// `stand` must outlive it.
  explicit Calibration(const Stand& stand);

  /// Makes each layer of each billboard more or less dense. `limbs` are drawn with them.
  void apply(std::span<BakedBillboard> billboards, std::span<const Mesh> limbs) const;

 private:
  const Prototype& prototype_;
  /// Each is a view: it faces the viewer and holds the tree.
  std::vector<Quad> windows_;
  /// For each window, the shares of it that show each layer.
  std::vector<glm::vec2> targets_;
};

}  // namespace forestlod::billboard_clouds
