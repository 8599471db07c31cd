#pragma once

#include <array>

#include "core/tree/prototype.hpp"

namespace forestlod {

/// The share of a triangle with these `uvs` that `material` does not cut away. Each `number` takes other samples.
float opaque_share(const Material& material, const std::array<glm::vec2, 3>& uvs, size_t samples, size_t number = 0);

/// The area of one side of `mesh`, less the holes that `material` cuts. Holes are sampled at about a thousand points.
float opaque_area(const Mesh& mesh, const Material& material);

}  // namespace forestlod
