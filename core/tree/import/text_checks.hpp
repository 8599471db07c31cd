#pragma once

#include <set>
#include <string_view>

#include "core/tree/import/model.hpp"

// Finds what assimp would pass over in silence or choke on. Each throws InputError, starting with `source`.

namespace forestlod {

/// What an OBJ says of its materials.
struct ObjMaterials {
  std::set<std::string> files;
  std::set<std::string> used;
};

/// Refuses an OBJ that is cut off or has too many triangles.
ObjMaterials check_obj(std::string_view text, std::string_view source, Notes& notes);

/// The colour and opacity maps that an MTL gives to the `used` materials, with any options before their names.
std::set<std::string> maps_in_mtl(std::string_view text, const std::set<std::string>& used);

/// Refuses a Collada file with a stray letter among its indices, or with nodes nested too deep.
void check_collada(std::string_view text, std::string_view source);

}  // namespace forestlod
