#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/tree/import/gltf_outline.hpp"
#include "core/tree/import/pieces.hpp"
#include "tests/tree/import/fixture.hpp"

namespace forestlod {
namespace {

class Instancing : public Import {
 protected:
  /// A trunk at the origin, and a leaf whose node is 1 m up and has the instances.
  Instancing() {
    const size_t leaf = leaf_card().size() * 3;
    gltf["materials"].push_back({{"name", "bark"}});
    gltf["accessors"].push_back(gltf["accessors"][0]);
    for (size_t i = 0; i < 4; ++i) gltf["accessors"][i]["count"] = leaf;
    gltf["accessors"][4].update({{"byteOffset", leaf * sizeof(Vertex)}, {"count", 36}});
    gltf["meshes"].push_back(Json::parse(R"({"primitives": [{"attributes": {"POSITION": 4}, "material": 1}]})"));
    gltf["nodes"] = Json::parse(R"([{"mesh": 0, "translation": [0, 1, 0]}, {"mesh": 1}])");
    gltf["scenes"][0]["nodes"] = {1, 0};
    gltf["extensionsUsed"] = gltf["extensionsRequired"] = {"EXT_mesh_gpu_instancing"};
  }

  void set(const char* attribute, const char* type, int component, size_t count, Json accessor = Json::object()) {
    accessor.update({{"type", type}, {"componentType", component}, {"count", count}});
    gltf["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][attribute] = gltf["accessors"].size();
    gltf["accessors"].push_back(accessor);
  }
  template <class T>
  Json stored(const std::vector<T>& values, bool normalised = false) {
    return {{"bufferView", add_view(gltf, values, folder)}, {"normalized", normalised}};
  }
  std::string error() {
    return input_error_of([&] { read_gltf(gltf); });
  }

  Json gltf = gltf_of(leaf_card() + trunk(5, 0.2F), folder);
};

glm::mat4 moved_to(glm::vec3 place) { return glm::translate(glm::mat4(1), place); }

TEST_F(Instancing, ScalesThenTurnsThenMovesEachCopyInsideItsNode) {
  set("TRANSLATION", "VEC3", 5126, 2, stored<float>({1, 2, 0, -1, 1, 0}));
  set("SCALE", "VEC3", 5126, 2, stored<float>({1, 1, 1, -2, 3, 1}));
  const glm::mat4 second = glm::scale(glm::rotate(moved_to({-1, 2, 0}), -pi / 2, {0, 0, 1}), {-2, 3, 1});
  const Triangles expected = moved(leaf_card(), moved_to({1, 3, 0})) + moved(leaf_card(), second);
  for (const auto& [component, rotations] : {std::pair{5126, stored<float>({0, 0, 0, 1, 0, 0, -0.70711F, 0.70711F})},
                                             {5122, stored<int16_t>({0, 0, 0, 32767, 0, 0, -23170, 23170}, true)},
                                             {5120, stored<int8_t>({0, 0, 0, 127, 0, 0, -90, 90}, true)}}) {
    set("ROTATION", "VEC4", component, 2, rotations);
    const Prototype tree = read_gltf(gltf).prototype;
    EXPECT_EQ(tree.leaves.size(), 2);
    EXPECT_LT(worst_leaf_error(expected, tree), 1e-4) << component;
  }
}

TEST_F(Instancing, ReadsStridedAndSparseAccessors) {
  Json strided = stored<float>({9, 1, 0, 0, 9, 2, 0, 0, 9, 3, 0, 0});
  strided["byteOffset"] = 4;
  gltf["bufferViews"].back()["byteStride"] = 16;
  Json indices = stored<uint16_t>({1});
  indices["componentType"] = 5123;
  const Json sparse{{"count", 1}, {"indices", indices}, {"values", stored<float>({0, 0, 2})}};
  const auto error_from = [&](const std::vector<glm::vec3>& places) {
    Triangles expected;
    for (const glm::vec3 place : places) expected = expected + moved(leaf_card(), moved_to(place));
    return worst_leaf_error(expected, read_gltf(gltf).prototype);
  };
  strided["sparse"] = sparse;
  set("TRANSLATION", "VEC3", 5126, 3, strided);
  EXPECT_LT(error_from({{1, 1, 0}, {0, 1, 2}, {3, 1, 0}}), 1e-4);
  set("TRANSLATION", "VEC3", 5126, 2, {{"sparse", sparse}});
  EXPECT_LT(error_from({{0, 1, 0}, {0, 1, 2}}), 1e-4);
}

TEST_F(Instancing, AnApplicationsOwnAttributeGivesTheCount) {
  set("_ID", "SCALAR", 5121, 3, stored<uint8_t>({0, 1, 2}));
  EXPECT_EQ(count_triangles(read_gltf(gltf).prototype), 12 + 3 * 4);
}

TEST_F(Instancing, RefusesAccessorsThatDoNotFit) {
  set("TRANSLATION", "VEC3", 5126, 2, stored<float>({1, 2, 0}));
  EXPECT_THAT(error(), HasSubstr("too short"));
  set("TRANSLATION", "VEC4", 5126, 2);
  EXPECT_THAT(error(), HasSubstr("TRANSLATION: expected an accessor of VEC3"));
  set("SCALE", "VEC3", 5126, 3);
  EXPECT_THAT(error(), HasSubstr("SCALE: it has 3 values, but TRANSLATION has 2"));
}

TEST_F(Instancing, CountsAreCheckedBeforeAnyBufferIsRead) {
  const auto error_from_header = [&] {
    const std::string text = gltf.dump();
    return input_error_of([&] { read_gltf_outline(GltfFile(text, "a.gltf")); });
  };
  set("TRANSLATION", "VEC3", 5126, 10'000'000, {{"bufferView", 0}});
  EXPECT_THAT(error_from_header(), HasSubstr("a.gltf: 10000001 instances is too many"));
  set("TRANSLATION", "VEC3", 5126, 5'000'000, {{"bufferView", 0}});
  gltf["accessors"][0]["count"] = 30;
  EXPECT_THAT(error_from_header(), HasSubstr("a.gltf: 50000012 triangles is too many"));
}

TEST_F(Instancing, TheSampleHasTenCubes) {
  SKIP_WITHOUT_SAMPLES();
  const Prototype cubes = import_tree(sample_file("instancing/GpuInstancesMetadata.gltf"), {}).prototype;
  EXPECT_EQ(count_triangles(cubes), 120);
  EXPECT_EQ(find_pieces(cubes.wood.at(0)).size(), 10);
}

}  // namespace
}  // namespace forestlod
