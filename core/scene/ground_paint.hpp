#pragma once

#include "core/base/cache.hpp"
#include "core/scene/canopy.hpp"
#include "core/tree/surface_point.hpp"

namespace forestlod {

/// The tiling textures that shaders/common/ground_paint.glsl colours. Linear, with every mip.
struct GroundPatterns {
  /// Blades of grass, fallen leaves and stones.
  Texture grain;
  Texture mottle;

  static void fields(auto& self, auto& visit) { visit(self.grain, self.mottle); }
};

/// They are painted once a process. A first call with a cache reads them from there.
const GroundPatterns& ground_patterns(const Cache& cache = {});

/// A point of the ground, with the red and green of its mesh's colours from 0 to 1.
struct GroundSample {
  glm::vec3 position;
  glm::vec3 normal;
  glm::vec2 site;
};

/// Where a pixel's central `ray` meets the plane of the triangle at `hit`, which is where a rasteriser shades it.
/// It is `hit` itself if that ray passes far over.
GroundSample ground_along(const SurfacePoint& hit, glm::vec3 eye, glm::vec3 ray);

/// What `ground_albedo_at` gives in a shader.
glm::vec3 ground_albedo(const GroundSample& ground, const Canopy& canopy, const glsl::FrameData& frame, bool patterned);

}  // namespace forestlod
