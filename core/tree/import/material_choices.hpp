#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/tree/species/bound_textures.hpp"

namespace forestlod {

/// Images that take the place of those that a model's material names, or fails to name.
struct BoundMaps {
  BoundImage colour;
  BoundImage opacity;
  BoundImage normal;
  BoundImage translucency;
};

/// What a scene says of a model's materials, by their names.
struct MaterialChoices {
  /// Taken for leaves, and for wood, whatever they look like.
  std::vector<std::string> leaves;
  std::vector<std::string> wood;
  std::map<std::string, BoundMaps> textures;
};

}  // namespace forestlod
