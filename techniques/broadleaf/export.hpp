#pragma once

#include "core/bake/export.hpp"
#include "techniques/broadleaf/lod_forest.hpp"
#include "techniques/broadleaf/wood.hpp"

namespace forestlod::broadleaf {

/// Writes the source and each merged level as glTF, and the quads of the base leaves. Returns their entry in bake.json.
Json export_forest(const Prototype& prototype, const LodForest& forest, const Wood& wood, float threshold_px,
                   float wood_error_px, const FileSink& write);

}  // namespace forestlod::broadleaf
