#pragma once

#include <span>
#include <string>

#include "core/tree/prototype.hpp"

namespace forestlod {

/// In a node's extras: its mesh is whole leaves of this many triangles, one after another, however loose their parts.
inline constexpr const char* triangles_a_leaf_key = "triangles_a_leaf";

/// A binary glTF of `meshes`, a node each, with the `materials` that they name and their textures inside it.
/// Throws InputError when it would pass the format's 4 GiB.
/// `base_leaves` are those that the meshes' leaves were expanded from, if they were.
std::string encode_glb(std::string_view name, std::span<const Mesh> meshes, std::span<const Material> materials,
                       std::span<const Mesh> base_leaves = {});

/// Turns the leaves' normals a `share` of the way out of `crown`, as the shared shader does when it draws.
void bend_leaf_normals(std::span<Mesh> meshes, std::span<const Material> materials, const Box& crown, float share);

}  // namespace forestlod
