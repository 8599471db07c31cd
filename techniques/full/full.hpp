#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// Every triangle of every tree in the frustum, on either API.
TechniqueInfo full_technique();

}  // namespace forestlod
