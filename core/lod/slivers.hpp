#pragma once

#include <functional>
#include <span>

#include "core/tree/prototype.hpp"

// Wood that is too thin for a level still covers some of the view, and in winter it is most of the crown. A sample of
// it is kept as single triangles, wide enough to cover the same (after Cook and others 2007).

namespace forestlod {

/// A straight stretch of thin wood.
struct Twig {
  Vertex foot;
  glm::vec3 tip;
  glm::vec2 tip_uv;
  float surface_m2;

  /// Of the sliver that shows as much. On average a tube shows a quarter of its surface, and a triangle half of its
  /// area.
  float width_m() const { return surface_m2 / std::max(glm::distance(foot.position, tip), 1e-6F); }
};

/// About the least width or error that `is_enough`, which holds for all greater ones.
float least_length_m(const std::function<bool(float)>& is_enough);

size_t count_slivers(std::span<const Twig> twigs, float width_m);

/// Appends triangles at least `width_m` wide at their foot, whose area from a random direction is that of `twigs`.
void append_slivers(std::span<const Twig> twigs, float width_m, Mesh& mesh);

}  // namespace forestlod
