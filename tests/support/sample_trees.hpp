#pragma once

#include <array>

namespace forestlod {

/// Every model under the sample data's `trees/`.
inline constexpr std::array sample_trees{"scopia_ficus_tree/ficusTree.obj",
                                         "scopia_pine/pine.obj",
                                         "scopia_bush/bush.obj",
                                         "gazebo_oak/meshes/oak_tree.dae",
                                         "quaternius_birch/OBJ/Birch_1.obj",
                                         "quaternius_birch/FBX/Birch_1.fbx",
                                         "quaternius_megakit_pine/Pine_5.gltf",
                                         "sketchfab_tree_lowpoly/scene.gltf",
                                         "pmndrs_spruce/tree-spruce-0-0.glb"};

}  // namespace forestlod
