#pragma once

#include "core/render/technique.hpp"

namespace forestlod {

/// Cells of instance tables, three mesh levels and octahedral impostors, on OpenGL.
TechniqueInfo cells_impostors_technique();

}  // namespace forestlod
