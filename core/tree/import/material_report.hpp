#pragma once

#include <string>
#include <vector>

namespace forestlod {

/// What the importer made of one of a model's materials.
struct MaterialReport {
  std::string name;
  size_t wood_triangles = 0;
  size_t leaf_triangles = 0;
  size_t leaves = 0;
  size_t base_leaves = 0;
  /// Why its triangles are taken for leaves or for wood.
  std::vector<std::string> reasons;
  /// Those in use, of "colour", "opacity", "normal" and "translucency".
  std::vector<std::string> maps;

  static void fields(auto& self, auto& visit) {
    visit(self.name, self.wood_triangles, self.leaf_triangles, self.leaves, self.base_leaves, self.reasons, self.maps);
  }
};

/// Whether so few distinct shapes make up so many leaves that storing each shape once saves much.
inline bool leaves_repeat(size_t leaves, size_t shapes) { return shapes <= 8 || shapes <= leaves / 2; }

}  // namespace forestlod
