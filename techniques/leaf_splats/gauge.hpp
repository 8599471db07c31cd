#pragma once

#include <optional>

#include "techniques/leaf_splats/hierarchy.hpp"

namespace forestlod::leaf_splats {

/// Draws splats as the GPU does, but in parallel projection from several sides, to learn what they cover and hide.
class SplatGauge {
 public:
  /// `box` holds all that will be drawn. Each view has `cells` a side.
  SplatGauge(const Box& box, std::span<const glm::vec3> directions, int cells);

  /// Draws each element as a square of its own area, and sets its exposure.
  void expose(std::span<Clump> leaves, std::span<Clump> wood) const;
  /// What such squares cover, as the mean over the directions.
  float cover_m2(std::span<const Clump> elements) const;

  /// Sets each node's gain, so that every depth's cut shows `wanted_m2` on average, and `sparse_m2` at `sparse_drop`.
  void calibrate(Hierarchy& hierarchy, Kind kind, float wanted_m2, std::optional<float> sparse_m2 = {}) const;
  /// In later calibrations, what is behind the finest cut of this wood does not show.
  void hide_behind(const Hierarchy& wood);

 private:
  /// In cells, with a depth in metres that grows toward the viewer.
  struct Rectangle {
    glm::vec2 centre;
    glm::vec2 half_size;
    float depth_m;
  };

  size_t cell_count() const { return static_cast<size_t>(cells_) * static_cast<size_t>(cells_); }
  Rectangle project(const Splat& splat, size_t view, bool is_wood, float left = 1) const;
  Rectangle square_of(const Clump& element, size_t view) const;
  /// Calls `visit(cell, gain)` for each cell that the rectangle covers with `most_gain`, with the least gain that does.
  void cover(const Rectangle& rectangle, float most_gain, auto visit) const;
  float fit_gain(const Hierarchy& hierarchy, std::span<const uint32_t> cut, Kind kind, float wanted_m2,
                 float left) const;

  glm::vec3 centre_;
  float cell_m_;
  int cells_;
  /// Right, up, and toward the viewer.
  std::vector<glm::mat3> views_;
  /// For each view. Empty where nothing hides.
  std::vector<std::vector<float>> wood_depths_m_;
};

}  // namespace forestlod::leaf_splats
