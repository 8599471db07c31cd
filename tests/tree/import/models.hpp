#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/base/json.hpp"
#include "core/tree/import/import.hpp"
#include "tests/support/files.hpp"

// Small models, written as text, for the importer to read.

namespace forestlod {

using Triangle = std::array<Vertex, 3>;
using Triangles = std::vector<Triangle>;

/// An open six-sided tube from the origin up. Its normals point out.
Triangles trunk(float height, float radius);
/// Four triangles about a point raised by `bump`, 0.2 wide and 0.4 long, with the whole texture on them.
Triangles leaf_card(float bump = 0.03F);
Triangles moved(Triangles triangles, const glm::mat4& transform);
/// Copies of `leaf`, turned and scaled at random, between 2 and 4 m up.
Triangles scattered(const Triangles& leaf, int count, uint64_t seed);
Triangles operator+(Triangles a, const Triangles& b);

/// An OBJ object, with texture coordinates and no normals.
std::string obj_part(std::string_view material, const Triangles& triangles, std::string_view object = "part");
/// A glTF of one mesh, node and material, whose buffer is written into `folder`.
Json gltf_of(const Triangles& triangles, const TempFolder& folder);

/// Adds a buffer that holds `values`, in a file in `folder`, and a view of it all. Returns the view's number.
size_t add_view(Json& gltf, std::span<const std::byte> values, const TempFolder& folder);
template <class T>
size_t add_view(Json& gltf, const std::vector<T>& values, const TempFolder& folder) {
  return add_view(gltf, std::as_bytes(std::span(values)), folder);
}

/// The greatest distance from a corner of `source` to the nearest rebuilt corner with the same texture coordinate.
float worst_leaf_error(const Triangles& source, const Prototype& prototype);

}  // namespace forestlod
