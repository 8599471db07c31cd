#pragma once

#include <cstdint>

#include "core/tree/paint/materials.hpp"
#include "core/tree/prototype.hpp"
#include "core/tree/species/species.hpp"

namespace forestlod {

/// Grows, meshes and paints a tree. Both grades of a seed come from one skeleton, and have a joint for each of its
/// stems. Normals are geometric, and colours carry no occlusion: `shade_crown` adds that.
Prototype grow_tree(const Species& species, Grade grade, uint64_t seed);

/// The same, with what `paint_materials` made for this species and grade, so that many trees need one painting.
Prototype grow_tree(const Species& species, Grade grade, uint64_t seed, const TreeMaterials& materials);

}  // namespace forestlod
