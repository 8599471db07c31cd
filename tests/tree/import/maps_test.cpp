#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/image/image_files.hpp"
#include "core/scene/load_model.hpp"
#include "tests/image/paint.hpp"
#include "tests/tree/import/fixture.hpp"

namespace forestlod {
namespace {

/// (0.6, 0, 0.8).
const Rgba8 tilted{204, 128, 230, 255};
const Rgba8 green{40, 160, 30, 255};

class ImportMaps : public Import {
 protected:
  ImportMaps() {
    write_png(folder.path() / "normal.png", Image8(4, 4, tilted));
    write_png(folder.path() / "height.png", Image8(4, 4, {200, 200, 200, 255}));
    write_png(folder.path() / "leaf.png", paint(64, 64, [](int x, int) { return x < 32 ? green : Rgba8(0); }));
    write_png(folder.path() / "leaf_sss.png",
              paint(64, 64, [](int x, int) { return x < 32 ? Rgba8(51, 204, 0, 102) : Rgba8(0); }));
  }

  Json textured_gltf(const char* material) const {
    Json gltf = gltf_of(crown, folder);
    gltf.update(Json::parse(R"({"textures": [{"source": 0}, {"source": 1}, {"source": 2}],
      "images": [{"uri": "leaf.png"}, {"uri": "normal.png"}, {"uri": "leaf_sss.png"}],
      "extensionsUsed": ["KHR_materials_transmission", "KHR_materials_diffuse_transmission"],
      "materials": [{}, {"name": "leaves", "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"));
    gltf["meshes"][0]["primitives"][0]["material"] = 1;
    gltf["materials"][1].update(Json::parse(material));
    return gltf;
  }

  TreeSpec with_textures(const std::string& textures) const {
    const std::string scene = fmt::format(R"({{"trees": [{{"model": "tree.obj", "textures": {}}}]}})", textures);
    return read_input(JsonNode(folder.write("scene.json", scene).string(), "INPUT")).trees.at(0);
  }

  const Triangles crown = scattered(leaf_card(), 4, 1);
};

void expect_normals(const Material& material, Rgba8 expected) {
  ASSERT_FALSE(material.normal.mips.empty());
  EXPECT_LT(glm::distance(glm::vec4(material.normal.mips[0].at(1, 1)), glm::vec4(expected)), 2);
}

TEST_F(ImportMaps, AnObjsBumpIsUsedOnlyIfItIsANormalMap) {
  for (const char* key : {"norm", "bump", "map_Bump -bm 1.0"})
    expect_normals(leaf_material(read_crown(crown, fmt::format("newmtl leaves\n{} normal.png\n", key))), tilted);
  const ImportedTree tree = read_crown(crown, "newmtl leaves\nmap_Bump height.png\n");
  EXPECT_TRUE(leaf_material(tree).normal.mips.empty());
  EXPECT_THAT(tree.notes, has_note("height.png is not used, since it is not a normal map"));
  folder.write("normal.dds", "DDS ");
  EXPECT_THAT(read_crown(crown, "newmtl leaves\nnorm normal.dds\n").notes, has_note("a map is not used"));
}

TEST_F(ImportMaps, AnFbxHasItsNormalMap) {
  const auto file = folder.write("tree.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,5,0 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
    LayerElementUV: 0 {
      MappingInformationType: "ByPolygonVertex"
      ReferenceInformationType: "Direct"
      UV: *6 { a: 0,0,1,0,0,1 }
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 { a: 0 }
    }
    Layer: 0 {
      LayerElement: { Type: "LayerElementUV"
        TypedIndex: 0
      }
      LayerElement: { Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::trunk", "Mesh" { Version: 232
  }
  Material: 3, "Material::bark", "" { ShadingModel: "phong"
  }
  Texture: 4, "Texture::bumps", "" { RelativeFilename: "..\art\Normal.png"
  }
}
Connections: {
  C: "OO",1,2
  C: "OO",2,0
  C: "OO",3,2
  C: "OP",4,3,"NormalMap"
}
)");
  expect_normals(import_tree(file, {}).prototype.materials.at(0), tilted);
}

TEST_F(ImportMaps, AGltfScalesItsNormals) {
  // (0.8, 0, 0.8), made a unit vector.
  expect_normals(leaf_material(read_gltf(textured_gltf(R"({"normalTexture": {"index": 1, "scale": 1.3333}})"))),
                 {218, 128, 218, 255});
  EXPECT_THAT(read_gltf(textured_gltf(R"({"normalTexture": {"index": 1, "texCoord": 1}})")).notes,
              has_note("its coordinates are not those of the colour"));
}

TEST_F(ImportMaps, TranslucencyComesFromEachFormatsChannelAndItsMeanIsOverTheSolidLeaf) {
  const auto expect = [](const ImportedTree& tree, double translucency) {
    EXPECT_NEAR(tree.prototype.translucency, translucency, 0.005);
    EXPECT_NEAR(leaf_material(tree).normal.mips.at(0).at(0, 0).a / 255.0, translucency, 0.005);
    EXPECT_NEAR(leaf_material(tree).normal.mips.back().at(0, 0).a / 255.0, translucency, 0.005);
  };
  expect(read_gltf(textured_gltf(R"({"extensions": {"KHR_materials_diffuse_transmission":
      {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionTexture": {"index": 2}}}})")),
         0.1);
  expect(read_gltf(textured_gltf(
             R"({"extensions": {"KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.7}}})")),
         0.7);
  expect(read_gltf(textured_gltf(R"({"extensions": {"KHR_materials_transmission":
      {"transmissionFactor": 1, "transmissionTexture": {"index": 2}}}})")),
         0.2);
  expect(read_crown(crown, "newmtl leaves\nmap_Kd leaf.png\nmap_Ka leaf_sss.png\n"), 0.8);
  EXPECT_EQ(read_crown(crown, "newmtl leaves\nnorm normal.png\n").prototype.translucency, 0.35F);
}

TEST_F(ImportMaps, ASceneBindsWhatTheModelFailsToName) {
  EXPECT_THAT(read_crown(crown, "newmtl bark\nnewmtl leaves\nKd 0.1 0.1 0.1\n").notes,
              has_note(R"("textures": {"leaves": {"colour": FILE}})"));
  const TreeSpec tree = with_textures(R"({"bark": {"normal": "normal.png"},
      "leaves": {"colour": "height.png", "opacity": "leaf.png", "translucency": "leaf_sss.png"}})");
  const LoadedModel loaded = load_model(tree, {});
  const std::vector<Material>& materials = loaded.stand.prototype.materials;
  expect_normals(materials.at(0), tilted);
  EXPECT_TRUE(materials.at(1).cutout);
  EXPECT_EQ(materials[1].albedo.mips[0].at(3, 3), Rgba8(200, 200, 200, 255));
  EXPECT_NEAR(loaded.stand.crown.translucency, 0.8, 0.005);
  EXPECT_THAT(loaded.notes, testing::IsEmpty());

  const Json written = scene_to_json({.trees = {tree}});
  EXPECT_EQ(load_model(read_input(JsonNode(written, "again")).trees.at(0), {}).stand.digest, loaded.stand.digest);
}

TEST_F(ImportMaps, ABoundColourReplacesOneThatIsMissing) {
  EXPECT_THAT(input_error_of([&] { read_crown(crown, "newmtl leaves\nmap_Kd gone.png\nmap_d gone.png\n"); }),
              HasSubstr(R"("textures")"));
  const auto load = [&](const char* textures) { return load_model(with_textures(textures), {}); };
  EXPECT_TRUE(leaf_material({load(R"({"leaves": {"colour": "leaf.png"}})").stand.prototype}).cutout);
  EXPECT_THAT(input_error_of([&] { load(R"({"leafs": {"colour": "leaf.png"}})"); }),
              HasSubstr(R"(textures: unknown material "leafs")"));
  EXPECT_THAT(input_error_of([&] { load(R"({"leaves": {"color": "leaf.png"}})"); }), HasSubstr(R"(mean "colour")"));
}

}  // namespace
}  // namespace forestlod
