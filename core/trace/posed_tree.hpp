#pragma once

#include <span>
#include <vector>

#include "core/scene/stand.hpp"

// What material_vertex.glsl does to a tree's vertices, on the CPU.

namespace forestlod {

/// As `expand_tree`, with young leaves at their size, and without those that all the stand's trees have shed.
/// Where the stand has hinges, leaves name theirs.
std::vector<Mesh> expand_in_season(const Stand& stand, const glsl::Season& season);

/// Where the wind, and any push, have each vertex, in tree space. `pose` is the stand's, and empty in still air.
std::vector<glm::vec3> positions_in_wind(const Mesh& mesh, const glsl::Crown& crown, const glsl::Gust& gust,
                                         std::span<const glsl::Bend> pose, const TreePose* pushed = nullptr);

}  // namespace forestlod
