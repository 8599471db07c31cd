#pragma once

#include "core/tree/hinges.hpp"
#include "techniques/broadleaf/lod_forest.hpp"

namespace forestlod::broadleaf {

/// For each node of a pushed tree: how far its leaves have moved, on average, from where its own joint takes them; and
/// then the farthest that any point under it has strayed from that, by which its sphere must grow.
std::vector<glm::vec4> follow_leaves(const LodForest& forest, const Hinges& hinges, const TreePose& pose);

}  // namespace forestlod::broadleaf
