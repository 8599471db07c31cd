#pragma once

#include "core/tree/prototype.hpp"

namespace forestlod {

/// Level ground at height 0, out to where the haze hides its edge.
Mesh ground_mesh();

}  // namespace forestlod
