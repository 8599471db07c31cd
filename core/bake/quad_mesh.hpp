#pragma once

#include <array>

#include "core/tree/leaf_shape.hpp"

namespace forestlod {

inline constexpr std::array<glm::vec2, 4> quad_corners{{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}};

/// Four vertices, whose `uv` runs from 0 to 1 as a Canvas's texels do, and two triangles.
inline void append_quad(const Quad& quad, uint32_t joint, Mesh& mesh) {
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (const uint32_t corner : {0U, 1U, 2U, 0U, 2U, 3U}) mesh.indices.push_back(first + corner);
  for (const glm::vec2 corner : quad_corners) {
    mesh.vertices.push_back({.position = quad.point(corner), .uv = corner * 0.5F + 0.5F, .joint = joint});
  }
}

}  // namespace forestlod
