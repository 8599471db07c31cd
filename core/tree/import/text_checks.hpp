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

/// Refuses an OBJ that is cut off or has too many triangles. It takes the text in blocks, since that may not fit in
/// memory.
class ObjChecker {
 public:
  ObjChecker(size_t file_bytes, std::string source);

  /// The next bytes of the file, which may end anywhere.
  void read(std::string_view block);
  ObjMaterials finish(Notes& notes);

 private:
  void read_line(std::string_view line);

  std::string source_;
  std::string unfinished_line_;
  std::vector<bool> used_;
  ObjMaterials materials_;
  int64_t vertices_ = 0;
  size_t triangles_ = 0;
  size_t lines_ = 0;
  bool ends_in_vertices_ = false;
};

/// The same, for a text that is all in memory.
ObjMaterials check_obj(std::string_view text, std::string_view source, Notes& notes);

/// The colour and opacity maps that an MTL gives to the `used` materials, with any options before their names.
std::set<std::string> maps_in_mtl(std::string_view text, const std::set<std::string>& used);

std::set<std::string> materials_in_mtl(std::string_view text);

/// The MTL with `map_d`, which assimp knows, for the other keywords of an opacity map. A material's own `map_d` stays.
std::string with_opacity_as_map_d(std::string_view text);

/// Refuses a Collada file with a stray letter among its indices, or with nodes nested too deep.
void check_collada(std::string_view text, std::string_view source);

}  // namespace forestlod
