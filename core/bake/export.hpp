#pragma once

#include <functional>
#include <string>

#include "core/bake/atlas.hpp"
#include "core/base/json.hpp"

namespace forestlod {

/// Takes a file's name and its bytes.
using FileSink = std::function<void(const std::string& name, std::string_view bytes)>;

/// Writes the finest mip of each texture as `STEM_KIND.png`. Returns their names by kind.
Json export_atlas(const Atlas& atlas, const std::string& stem, const FileSink& write);

/// A binary glTF of `meshes`, which have the prototype's materials, and of `quads`, which show the cells of `atlas` in
/// order and may be empty.
std::string level_glb(const Prototype& prototype, std::vector<Mesh> meshes, Mesh quads, const Atlas& atlas);

/// Writes that glTF as `STEM.glb`, and the atlas's images in the same layout. Returns its `file`, `triangles` and
/// `images`.
Json export_level(const std::string& stem, const Prototype& prototype, std::vector<Mesh> meshes, const Mesh& quads,
                  const Atlas& atlas, const FileSink& write);

}  // namespace forestlod
