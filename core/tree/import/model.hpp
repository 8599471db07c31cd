#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/tree/import/import.hpp"

namespace forestlod {

/// Lines for the user. `import_tree` puts the model's name before each.
using Notes = std::vector<std::string>;

enum class AlphaUse {
  ignored,
  /// The format cannot say, so the alpha channel of the colour map decides.
  undeclared,
  declared
};

/// A material as its file gives it.
struct SourceMaterial {
  std::string name;
  /// Linear; multiplies `image`.
  glm::vec3 factor{1};
  /// The colour map with the opacity in its alpha, cut at `alpha_cutoff`. One white texel where there is no map.
  Image8 image{1, 1, Rgba8(255)};
  Wrap wrap = Wrap::repeat;
  bool names_texture = false;
  bool has_colour_map = false;
  /// A texture that was not found and that holds the opacity, or with `AlphaUse::undeclared` may hold it.
  std::optional<std::string> missing_opacity;
  /// Why its definition, which may have named an opacity map, was not read. None if the scene binds its maps.
  std::optional<std::string> lost_definition;
  AlphaUse alpha = AlphaUse::ignored;
  /// These two are empty where the file gives none. A translucency with no map is one texel.
  Image8 normal;
  Image<uint8_t> translucency;

  bool has_pictures() const {
    return image.pixels.size() > 1 || !normal.pixels.empty() || translucency.pixels.size() > 1;
  }
};

/// All the triangles of one material, by what they are taken for. A zero normal is one that the file did not give.
struct Surface {
  SourceMaterial material;
  Mesh wood;
  Mesh leaves;
  Mesh undecided;
  /// As the file says of `leaves`; 0 if it does not.
  size_t triangles_a_leaf = 0;
  /// Whether any of its meshes has texture coordinates, and whether any has none.
  bool has_uvs = false;
  bool lacks_uvs = false;
  /// Why its triangles are taken for what they are.
  std::vector<std::string> reasons;

  std::array<Mesh*, 3> meshes() { return {&wood, &leaves, &undecided}; }
  size_t triangles() const { return wood.triangles() + leaves.triangles() + undecided.triangles(); }
  void add_reason(const std::string& reason) {
    if (std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
  }
};

/// One level of a model with its node transforms applied, in the file's unit.
struct Model {
  std::vector<Surface> surfaces;
  /// Where the format declares a unit that has not been applied.
  std::optional<float> declared_unit_m;
  /// Positions are counted from this point of the file's space.
  glm::dvec3 origin{0};
  /// Named as a billboard or an impostor, which comes after all the other levels.
  bool is_billboard = false;
};

/// A level for each LOD that the file's nodes name, in their order. Sorts meshes by `choices` and their names alone.
/// Throws InputError unless the file is sound and has triangles.
std::vector<Model> read_model(ModelFiles& files, const MaterialChoices& choices, Notes& notes);

}  // namespace forestlod
