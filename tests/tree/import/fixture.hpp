#pragma once

#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "tests/tree/import/models.hpp"

namespace forestlod {

using testing::HasSubstr;

inline auto has_note(const std::string& words) { return testing::Contains(HasSubstr(words)); }

inline float height_of(const ImportedTree& tree) { return measure_bounds(tree.prototype).height_m(); }

inline const Material& leaf_material(const ImportedTree& tree) {
  return tree.prototype.materials.at(tree.prototype.base_leaves.at(0).material);
}

class Import : public testing::Test {
 protected:
  ImportedTree read_obj(const std::string& obj, const std::string& mtl = "", const ImportOptions& options = {}) const {
    folder.write("tree.mtl", mtl);
    return import_tree(folder.write("tree.obj", (mtl.empty() ? "" : "mtllib tree.mtl\n") + obj), options);
  }
  ImportedTree read_gltf(const Json& gltf) const { return import_tree(folder.write("tree.gltf", json_text(gltf)), {}); }
  /// The leaves above a trunk whose foot is at the origin, so that they stay where they are.
  ImportedTree read_crown(const Triangles& leaves, const std::string& mtl = "") const {
    return read_obj(obj_part("bark", trunk(5, 0.2F)) + obj_part("leaves", leaves), mtl);
  }

  TempFolder folder;
};

}  // namespace forestlod
