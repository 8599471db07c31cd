#pragma once

#include "core/tree/prototype.hpp"
#include "core/tree/species/looks.hpp"

// The film grade draws these meshes, and the painter draws them onto cards, so both grades show the same leaves.
// A leaf starts at the origin, is 1 long along z, and faces y.

namespace forestlod {

/// Each is curled its own way.
inline constexpr size_t leaf_variants = 4;

enum class Corners { sharp, rounded };

/// Takes `paint_leaf`'s texture.
Mesh leaf_model(const LeafLook& look, size_t variant, Corners corners);

/// Bends a flat mesh by shaders/common/curl.glsl as that variant of the leaf is bent, and sets its normals.
void curl_like_leaf(Mesh& mesh, const LeafLook& look, size_t variant);

/// Each vertex takes the area-weighted normal of its triangles.
void set_smooth_normals(Mesh& mesh);

}  // namespace forestlod
