#pragma once

#include "core/tree/prototype.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {

/// The same for every tree of a species and a grade.
struct TreeMaterials {
  Material bark;
  Material leaves;
};

/// Paints whatever the species has not bound to an image, and makes the mips.
TreeMaterials paint_materials(const Species& species, Grade grade);

}  // namespace forestlod
