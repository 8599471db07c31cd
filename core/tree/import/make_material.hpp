#pragma once

#include "core/tree/import/model.hpp"

namespace forestlod {

/// `source` with its factor in its texture, and mipmaps. It is a cut-out only if it has holes under `meshes`.
Material make_material(const SourceMaterial& source, Tissue tissue, std::span<const Mesh> meshes);

}  // namespace forestlod
