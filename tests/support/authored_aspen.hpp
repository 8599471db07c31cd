#pragma once

#include <fmt/format.h>

#include "core/tree/export_gltf.hpp"
#include "core/tree/grow/grow.hpp"
#include "tests/support/files.hpp"

namespace forestlod {

/// Writes an aspen as three sibling files, and returns the finest. Each has every second card of the one before, at
/// twice the area.
inline std::filesystem::path write_authored_aspen(const TempFolder& folder) {
  Prototype aspen = grow_tree(load_preset("aspen"), Grade::game, 1);
  for (int lod = 0; lod < 3; ++lod) {
    folder.write(fmt::format("aspen_LOD{}.glb", lod),
                 encode_glb("aspen", expand_tree(aspen), aspen.materials, aspen.base_leaves));
    for (size_t i = 0; i < aspen.leaves.size() / 2; ++i)
      (aspen.leaves[i] = aspen.leaves[2 * i]).scale *= std::sqrt(2.0F);
    aspen.leaves.resize(aspen.leaves.size() / 2);
  }
  return folder.path() / "aspen_LOD0.glb";
}

}  // namespace forestlod
