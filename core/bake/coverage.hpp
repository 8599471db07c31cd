#pragma once

#include <span>
#include <vector>

#include "core/bake/canvas.hpp"

// Baked quads scatter clumps of leaves, which swells a crown, and show nothing edge-on, which thins it. This measures
// what a tree and its quads cover from many directions, and corrects the quads' opacity.

namespace forestlod {

/// A rectangle that shows one cell, and hides what is behind it by that cell's opacity.
struct Screen {
  Quad quad;
  uint32_t cell = 0;
};

/// What stands in for a tree. Many screens may show one cell.
struct BakedLevel {
  std::span<const Screen> screens;
  std::span<const Image<BakedTexel>> cells;
  /// Drawn as they are, with the prototype's materials. Wood comes first.
  std::span<const Mesh> meshes;
};

/// The areas in which leaves, and wood, are the nearest thing seen along one direction.
struct Shown {
  float leaf_m2 = 0;
  float wood_m2 = 0;
};

/// `count` directions toward viewers, from the horizon to the zenith. Most are low, as most cameras are.
std::vector<glm::vec3> viewer_directions(int count);

/// What some of a prototype's meshes cover by themselves, as the mean over `directions`. `box` holds them.
float mean_cover_m2(const Prototype& prototype, std::span<const Mesh> meshes, const Box& box,
                    std::span<const glm::vec3> directions);

class CoverageGauge {
 public:
  /// Measures the source, in parallel projection. `box` holds it, and `prototype` must outlive the gauge.
  CoverageGauge(const Prototype& prototype, const Box& box, std::span<const glm::vec3> directions);

  /// One for each direction.
  const std::vector<Shown>& source() const { return source_; }
  /// One for each direction. Screens hide each other independently, as the dither has them do.
  std::vector<Shown> measure(const BakedLevel& level) const;
  /// For each cell, the gain for `densify` that brings `measure` near `source` from all the directions at once.
  /// Leaves count for more than wood, and gains stay between 1/16 and 6.
  std::vector<float> fit_gains(const BakedLevel& level) const;

  /// What the screens' opacities must be multiplied by for the leaves to cover what the source's do, for each run of
  /// the directions. From 1/4 to 2.
  std::vector<float> fit_view_gains(const BakedLevel& level, std::span<const size_t> run_lengths) const;

 private:
  const Prototype& prototype_;
  /// Each faces a viewer and holds the tree.
  std::vector<Quad> windows_;
  std::vector<Shown> source_;
};

/// As if `cell` were stacked `gain` times, so that solid texels stay solid and empty ones empty.
/// As its leaves fall, the gain goes toward `sparse_gain`.
void densify(Image<BakedTexel>& cell, float gain, float sparse_gain);

}  // namespace forestlod
