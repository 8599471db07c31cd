#pragma once

#include "core/bake/atlas.hpp"
#include "core/gl/instanced_drawer.hpp"

namespace forestlod::gl {

/// `quads` has had `append_quad` called for each of the atlas's cells, in order.
inline LevelPart baked_part(const Mesh& quads, const Atlas& atlas) {
  return {.mesh = &quads,
          .program = {"shaders/common/baked_quad.vert", "shaders/common/baked_surface.glsl"},
          .textures = {&atlas.albedo, &atlas.normal},
          .block = std::as_bytes(std::span(atlas.cells)),
          .in_depth_prepass = true};
}

}  // namespace forestlod::gl
