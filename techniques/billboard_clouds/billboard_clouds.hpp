#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// A chain of billboard clouds for each prototype (Décoret, Durand, Sillion and Dorsey 2003), on OpenGL.
TechniqueInfo billboard_clouds_technique();

}  // namespace forestlod
