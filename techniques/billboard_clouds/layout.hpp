#pragma once

#include <memory>

#include "core/lod/wood_levels.hpp"
#include "core/scene/stand.hpp"
#include "techniques/billboard_clouds/settings.hpp"

namespace forestlod::billboard_clouds {

/// The geometry of one cloud. It can be moved but not copied, since its sources point into `parts`.
struct Layout {
  float tolerance_m = 0;
  std::unique_ptr<const TreeParts> parts;
  std::vector<Slab> slabs;
  std::vector<Billboard> billboards;
  /// The wood that is on no billboard, simplified.
  WoodLevel limbs;

  /// What `limbs` take of a budget.
  size_t limb_quads() const { return (count_triangles(limbs.meshes) + 1) / 2; }
  size_t quads() const { return billboards.size() + limb_quads(); }
};

/// Lays out one tree's clouds.
class Planner {
 public:
  /// `stand` must outlive it.
  Planner(const Stand& stand, const CloudSettings& settings)
      : stand_(stand), settings_(settings), sorter_(stand.prototype) {}

  Layout at_tolerance(float tolerance_m) const;
  /// At about the least tolerance, from `least_m` up, that needs at most `budget` quads. If none does, the layout of
  /// the fewest, which is over the budget.
  Layout within_budget(size_t budget, float least_m) const;

  const std::vector<LeafShape>& shapes() const { return sorter_.shapes(); }

 private:
  /// With no billboards yet.
  Layout with_planes(float tolerance_m, size_t most_limb_triangles) const;
  void add_billboards(Layout& layout, size_t budget) const;

  const Stand& stand_;
  CloudSettings settings_;
  PartSorter sorter_;
};

}  // namespace forestlod::billboard_clouds
