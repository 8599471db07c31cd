#pragma once

#include "core/tree/prototype.hpp"

namespace forestlod {

/// The area of one side of `mesh`, less the holes that `material` cuts. Holes are sampled at about a thousand points.
float opaque_area(const Mesh& mesh, const Material& material);

}  // namespace forestlod
