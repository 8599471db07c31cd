#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/image/image_files.hpp"
#include "core/image/sampling.hpp"
#include "core/tree/import/formats.hpp"
#include "tests/image/paint.hpp"
#include "tests/tree/import/fixture.hpp"

namespace forestlod {
namespace {

const Rgba8 green{40, 160, 30, 255};
const Triangles crown = scattered(leaf_card(), 4, 1);

/// Green, with `alpha` in its top right quarter.
Image8 leaf_image(uint8_t alpha) {
  return paint(16, 16, [&](int x, int y) { return x >= 8 && y < 8 ? Rgba8(255, 0, 255, alpha) : green; });
}

Json with_texture(Json gltf, const std::string& uri, const std::string& alpha_mode) {
  gltf["images"] = {{{"uri", uri}}};
  gltf["textures"] = {{{"source", 0}}};
  gltf["materials"][0]["alphaMode"] = alpha_mode;
  gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
  return gltf;
}

/// An FBX of one upright triangle, `height` units along its up axis.
std::string fbx_of(float height, float unit_cm, bool z_up) {
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400
}}
GlobalSettings: {{ Properties70: {{
  P: "UpAxis", "int", "Integer", "",{}
  P: "FrontAxis", "int", "Integer", "",{}
  P: "FrontAxisSign", "int", "Integer", "",{}
  P: "UnitScaleFactor", "double", "Number", "",{}
}} }}
Objects: {{
  Geometry: 1, "Geometry::", "Mesh" {{
    Vertices: *9 {{ a: 0,0,0,1,0,0,0,{},{} }}
    PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
  }}
  Model: 2, "Model::trunk", "Mesh" {{ Version: 232
  }}
}}
Connections: {{
  C: "OO",1,2
  C: "OO",2,0
}}
)",
                     z_up ? 2 : 1, z_up ? 1 : 2, z_up ? -1 : 1, unit_cm, z_up ? 0 : height, z_up ? height : 0);
}

TEST_F(Import, GuessesTheUnitUnlessTheHeightIsGiven) {
  const auto read = [&](float height, const ImportOptions& options = {}) {
    return read_obj(obj_part("bark", trunk(height, height / 20)), "", options);
  };
  EXPECT_FLOAT_EQ(height_of(read(120)), 120);
  EXPECT_THAT(read(40).notes, testing::Not(has_note("read as")));
  EXPECT_THAT(read(41).notes, has_note("41 units tall, read as metres: 41 m; --height or height_m"));
  EXPECT_FLOAT_EQ(height_of(read(121)), 1.21F);
  EXPECT_THAT(read(121).notes, has_note("tree.obj: 121 units tall, read as centimetres: 1.21 m"));
  EXPECT_FLOAT_EQ(height_of(read(15000)), 15);
  EXPECT_THAT(read(15000).notes, has_note("millimetres"));
  EXPECT_THAT(input_error_of([&] { read(2e5F); }), HasSubstr("--height"));
  EXPECT_FLOAT_EQ(height_of(read(2e5F, {.height_m = 7})), 7);
  EXPECT_THAT(input_error_of([&] { read(5, {.height_m = 0}); }), HasSubstr("over 0 m"));
}

TEST_F(Import, BelievesAnFbxUnitThatGivesATreesHeight) {
  const auto height_m = [&](float height, float unit_cm, bool z_up = false) {
    return height_of(import_tree(folder.write("tree.fbx", fbx_of(height, unit_cm, z_up)), {}));
  };
  EXPECT_NEAR(height_m(90, 1), 0.9, 1e-4);
  EXPECT_NEAR(height_m(9, 1), 9, 1e-4);
  EXPECT_NEAR(height_m(1, 100), 1, 1e-4);
  EXPECT_NEAR(height_m(900, 0.1F), 0.9, 1e-4);
  EXPECT_NEAR(height_m(9, 100, true), 9, 1e-4);
  EXPECT_NEAR(height_m(30, 30.48F), 9.144, 1e-4);
}

TEST_F(Import, SaysWhenItOverrulesADeclaredUnit) {
  const auto notes = [&](float height, float unit_cm) {
    return import_tree(folder.write("tree.fbx", fbx_of(height, unit_cm, false)), {}).notes;
  };
  EXPECT_THAT(notes(30, 1), has_note("metres: 30 m, not the 0.3 m that its declared unit gives; --height"));
  EXPECT_THAT(notes(500, 100), has_note("centimetres: 5 m, not the 500 m that"));
  EXPECT_THAT(notes(105, 100), has_note("105 m; --height"));
  EXPECT_THAT(notes(30, 100), testing::Not(has_note("read as")));
}

TEST_F(Import, PutsTheFootOfTheTrunkAtTheOrigin) {
  const Triangles drooping = moved(trunk(1, 0.02F), glm::translate(glm::mat4(1), {3, -0.05F, 0}));
  const Triangles tree = moved(trunk(5, 0.2F) + drooping, glm::translate(glm::mat4(1), {22, -7, 9}));
  const Box box = measure_bounds(read_obj(obj_part("bark", tree)).prototype).box;
  EXPECT_LT(glm::distance(box.low, {-0.2F, -0.05F, -0.1732F}), 1e-3);
  EXPECT_NEAR(box.high.y, 5, 1e-4);
}

TEST_F(Import, StandsUpATreeThatLiesAlongZ) {
  const ImportedTree tree =
      read_obj(obj_part("bark", moved(trunk(5, 0.2F), glm::rotate(glm::mat4(1), pi / 2, {1, 0, 0}))));
  EXPECT_NEAR(height_of(tree), 5, 1e-4);
  EXPECT_THAT(tree.notes, has_note("turned upright"));
}

void expect_welded_and_facing_out(const Mesh& tube) {
  EXPECT_EQ(tube.vertices.size(), 12);
  ASSERT_EQ(tube.triangles(), 12);
  for (size_t i = 0; i < tube.indices.size(); i += 3) {
    const auto at = [&](size_t corner) { return tube.vertices[tube.indices[i + corner]]; };
    const glm::vec3 out = glm::normalize(at(0).position * glm::vec3(1, 0, 1));
    EXPECT_LT(glm::distance(at(0).normal, out), 1e-3);
    EXPECT_GT(glm::dot(glm::cross(at(1).position - at(0).position, at(2).position - at(0).position), out), 0);
  }
}

TEST_F(Import, WeldsWoodAndMakesItsNormals) {
  expect_welded_and_facing_out(read_obj(obj_part("bark", trunk(5, 0.2F))).prototype.wood.at(0));
}

TEST_F(Import, AppliesNestedAndMirroredNodes) {
  Json gltf = gltf_of(trunk(2, 0.2F), folder);
  gltf["materials"][0]["name"] = "bark";
  gltf["nodes"] = Json::parse(R"([{"children": [1], "scale": [-1, 3, 1]}, {"mesh": 0, "rotation": [0, 0.6, 0, 0.8]}])");
  const ImportedTree tree = read_gltf(gltf);
  EXPECT_NEAR(height_of(tree), 6, 1e-4);
  expect_welded_and_facing_out(tree.prototype.wood.at(0));
}

TEST_F(Import, AMeshUsedByManyNodesIsManyLeaves) {
  Json gltf = gltf_of(leaf_card(), folder);
  gltf["nodes"] = Json::parse(R"([{"mesh": 0, "children": [1]}, {"mesh": 0, "translation": [0, 1, 0]}])");
  EXPECT_EQ(read_gltf(gltf).prototype.leaves.size(), 2);
}

TEST_F(Import, AnObjsMapReplacesItsColourAndIsTheRightWayUp) {
  write_png(folder.path() / "Textures/My Leaf.png", leaf_image(0));
  const ImportedTree tree = read_crown(
      leaf_card(), "newmtl bark\nKd 0.5 0.18 0\nnewmtl leaves\nKd 0.1 0.1 0.1\nmap_Kd C:\\art\\my leaf.PNG\n");
  EXPECT_EQ(tree.prototype.materials.at(0).albedo.mips.at(0).at(0, 0), Rgba8(188, 118, 0, 255));
  EXPECT_TRUE(leaf_material(tree).cutout);
  EXPECT_EQ(leaf_material(tree).albedo.mips[0].at(12, 4), Rgba8(40, 160, 30, 0));
  EXPECT_LT(worst_leaf_error(leaf_card(), tree.prototype), 1e-5);
}

TEST_F(Import, ReadsASeparateOpacityMapOfAnotherSize) {
  write_png(folder.path() / "colour.png", Image8(4, 4, green));
  write_png(folder.path() / "mask.png",
            paint(16, 16, [](int x, int) { return x < 8 ? Rgba8(255) : Rgba8(0, 0, 0, 255); }));
  const ImportedTree tree = read_crown(crown, "newmtl leaves\nmap_Kd colour.png\nmap_d mask.png\n");
  EXPECT_EQ(leaf_material(tree).albedo.mips[0].at(7, 3), green);
  EXPECT_EQ(leaf_material(tree).albedo.mips[0].at(8, 3).a, 0);
}

TEST_F(Import, GltfAlphaCutsOutOnlyWhereItMakesHoles) {
  const auto cutout = [&](const Triangles& triangles, uint8_t alpha, const std::string& mode) {
    write_png(folder.path() / "a leaf.png", leaf_image(alpha));
    Json gltf = with_texture(gltf_of(triangles, folder), "a%20leaf.png", mode);
    gltf["materials"][0]["alphaCutoff"] = 0.2;
    return leaf_material(read_gltf(gltf)).cutout;
  };
  EXPECT_TRUE(cutout(crown, 60, "BLEND"));
  EXPECT_FALSE(cutout(crown, 200, "BLEND"));
  EXPECT_TRUE(cutout(crown, 40, "MASK"));
  EXPECT_FALSE(cutout(crown, 60, "MASK"));
  EXPECT_FALSE(cutout(crown, 0, "OPAQUE"));
  // The trunk uses the left half of the texture.
  EXPECT_FALSE(cutout(trunk(5, 0.2F), 0, "MASK"));
}

TEST_F(Import, CutOutPiecesAreLeavesWhateverTheirName) {
  write_png(folder.path() / "atlas.png", leaf_image(0));
  const Prototype tree =
      read_obj(obj_part("atlas", trunk(5, 0.2F) + crown), "newmtl atlas\nmap_Kd atlas.png\n").prototype;
  EXPECT_EQ(tree.leaves.size(), 4);
  EXPECT_FALSE(tree.materials.at(tree.wood.at(0).material).cutout);
}

TEST_F(Import, AGltfFactorMultipliesItsEmbeddedTexture) {
  const std::string png = encode_png(Image8(2, 2, Rgba8(255)));
  folder.write("image.bin", png);
  Json gltf = with_texture(gltf_of(crown, folder), "", "OPAQUE");
  gltf["buffers"].push_back({{"uri", "image.bin"}, {"byteLength", png.size()}});
  gltf["bufferViews"].push_back({{"buffer", 1}, {"byteLength", png.size()}});
  gltf["images"][0] = {{"bufferView", 1}, {"mimeType", "image/png"}};
  gltf["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {0.5, 0.18, 1, 1};
  EXPECT_EQ(leaf_material(read_gltf(gltf)).albedo.mips[0].pixels, std::vector(4, Rgba8(188, 118, 255, 255)));
}

TEST_F(Import, AppliesAGltfTextureTransform) {
  write_png(folder.path() / "a.png", leaf_image(0));
  Json gltf = with_texture(gltf_of(trunk(5, 0.2F), folder), "a.png", "OPAQUE");
  gltf["materials"][0]["name"] = "bark";
  gltf["extensionsUsed"] = {"KHR_texture_transform"};
  gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"] = {
      {"offset", {0.25, 0.5}}, {"scale", {2, 3}}, {"rotation", pi / 2}};
  const Mesh wood = read_gltf(gltf).prototype.wood.at(0);
  // (0.15, 1) is scaled to (0.3, 3), turned to (3, -0.3), and moved.
  EXPECT_LT(glm::distance(wood.vertices[wood.indices[2]].uv, {3.25F, 0.2F}), 1e-4);
}

TEST_F(Import, AMissingTextureIsANoteUnlessItCutsOutTheLeaves) {
  const ImportedTree tree = read_crown(crown, "newmtl bark\nmap_Kd bark.png\nnewmtl leaves\nmap_Kd leaf.jpg\n");
  EXPECT_THAT(tree.notes, AllOf(has_note("bark.png is missing"), has_note("leaf.jpg is missing")));
  for (const char* map : {"map_d", "map_Kd", "map_Tr", "map_opacity"}) {
    EXPECT_THAT(input_error_of([&] { read_crown(crown, fmt::format("newmtl leaves\n{} cut.png\n", map)); }),
                HasSubstr("cut.png is missing"));
  }
  EXPECT_THAT(input_error_of([&] { read_gltf(with_texture(gltf_of(crown, folder), "cut.png", "MASK")); }),
              HasSubstr("cut.png is missing"));
  EXPECT_THAT(read_obj("mtllib gone.mtl\n" + obj_part("bark", trunk(5, 1))).notes, has_note("gone.mtl"));
}

TEST_F(Import, ALostMtlStopsLeavesThatMayHaveBeenCutOut) {
  const std::string obj = "mtllib gone.mtl\n" + obj_part("bark", trunk(5, 0.2F)) + obj_part("leaves", crown);
  const auto file = folder.write("bush.obj", obj);
  EXPECT_THAT(input_error_of([&] { import_tree(file, {}); }), HasSubstr("gone.mtl is missing"));
  EXPECT_THAT(input_error_of([&] { read_crown(crown, "newmtl bark\n"); }), HasSubstr("it is not in tree.mtl"));

  ImportOptions bound;
  bound.materials.textures["leaves"].colour.image = std::make_shared<Image8>(leaf_image(0));
  EXPECT_TRUE(leaf_material(import_tree(file, bound)).cutout);
  const auto no_uvs = folder.write("plain.obj", "mtllib gone.mtl\nusemtl leaves\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_THAT(import_tree(no_uvs, {}).notes, has_note("gone.mtl is missing, so its leaves are solid"));
  folder.write("bush.mtl", "\xEF\xBB\xBFnewmtl leaves\r\nKd 0 1 0\r\n");
  EXPECT_THAT(import_tree(file, {}).notes, has_note("names no texture"));
}

TEST_F(Import, MapTrIsOpacityUnlessThereIsAMapD) {
  write_png(folder.path() / "mask.png", leaf_image(0));
  for (const char* maps : {"  map_Tr mask.png", "map_d mask.png\nmap_Tr gone.png", "map_Tr gone.png\nmap_d mask.png"})
    EXPECT_TRUE(leaf_material(read_crown(crown, fmt::format("newmtl bark\nnewmtl leaves\n{}", maps))).cutout) << maps;
}

TEST_F(Import, SaysWhichFileItTookForOneThatIsElsewhere) {
  write_png(folder.path() / "leaf.png", leaf_image(0));
  folder.write("bush/materials/bush.mtl", "newmtl leaves\nmap_Kd leaf.png\n");
  const auto file = folder.write("bush/bush.obj", "mtllib bush.mtl\n" + obj_part("leaves", crown));
  EXPECT_THAT(import_tree(file, {}).notes, AllOf(has_note("leaf.png is not at its stated path, and ../leaf.png takes"),
                                                 has_note("and materials/bush.mtl takes")));
  write_png(folder.path() / "bush/Leaf.PNG", leaf_image(0));
  EXPECT_THAT(import_tree(file, {}).notes, testing::Not(has_note("leaf.png")));
}

TEST_F(Import, SaysWhatItLeavesOut) {
  const ImportedTree tree = read_obj(obj_part("bark", trunk(5, 0.2F)) + "v 0 900 0\nl -1 -2\n",
                                     "newmtl bark\nd 0.5\nmap_Kd -s 2 2 1 bark.jpg\nmap_Ks gloss.png\n");
  EXPECT_FLOAT_EQ(height_of(tree), 5);
  EXPECT_THAT(tree.notes, AllOf(has_note("1 lines or points"), has_note("gloss.png"), has_note("-s and -o"),
                                has_note("opacity of 0.50")));
}

TEST_F(Import, RefusesBadFilesByName) {
  const auto error_of = [&](const std::string& name, const std::string& bytes) {
    const std::string error = input_error_of([&] { import_tree(folder.write(name, bytes), {}); });
    EXPECT_THAT(error, HasSubstr(name));
    return error;
  };
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  EXPECT_THAT(input_error_of([&] { import_tree(folder.path() / "gone.obj", {}); }), HasSubstr("gone.obj"));
  EXPECT_THAT(error_of("a.stl", "tree"), HasSubstr(".gltf, .glb"));
  for (const char* name : {"a.obj", "a.gltf", "a.glb", "a.fbx", "a.dae"}) {
    EXPECT_THAT(error_of(name, ""), HasSubstr("empty"));
    error_of(name, "this is not a model, whatever its name says\n");
  }
  EXPECT_THAT(error_of("a.dae", "<COLLADA>\n<p>0 1 x 2</p></COLLADA>"), HasSubstr("line 2: a list of indices"));
  error_of("a.obj", corners + "f 1 2 9\n");
  EXPECT_THAT(error_of("a.obj", corners + "l 1 2 3\n"), HasSubstr("no triangles"));
  EXPECT_THAT(error_of("a.obj", corners + "v nan 0 1\nf 1 2 3\nf 1 2 4\n"), HasSubstr("not a finite number"));
  EXPECT_THAT(error_of("a.obj", corners + "v 1 1 1\nf 1 2 3\nf 1 2"), HasSubstr("cut off"));
  EXPECT_THAT(error_of("a.obj", corners + "f 1 2 3\nv 1 1 1\n"), HasSubstr("cut off"));
  EXPECT_THAT(error_of("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"), HasSubstr("no height"));
  EXPECT_EQ(count_triangles(read_obj(corners + "f 1 2 3").prototype), 1);
}

TEST_F(Import, RefusesAGltfThatAssimpWouldMisread) {
  const auto error_with = [&](const char* change) {
    return input_error_of([&] { read_gltf(gltf_of(crown, folder).patch(Json::parse(change))); });
  };
  EXPECT_THAT(error_with(R"([{"op": "add", "path": "/extensionsRequired", "value": ["KHR_mesh_quantization"]}])"),
              HasSubstr("KHR_mesh_quantization is not supported"));
  // The colour bytes, all 255, as indices.
  EXPECT_THAT(error_with(R"([{"op": "add", "path": "/meshes/0/primitives/0/indices", "value": 4},
    {"op": "add", "path": "/accessors/4",
     "value": {"bufferView": 0, "byteOffset": 32, "count": 3, "type": "SCALAR", "componentType": 5121}}])"),
              HasSubstr("tree.gltf"));
  const Json gltf = gltf_of(crown, folder);
  folder.write("tree.bin", read_file(folder.path() / "tree.bin").substr(0, 1000));
  EXPECT_THAT(input_error_of([&] { read_gltf(gltf); }), HasSubstr("tree.gltf"));
}

TEST(ModelFiles, AreToldByTheirExtension) {
  EXPECT_TRUE(is_model_file("a/Tree.FBX"));
  EXPECT_FALSE(is_model_file("oak.json"));
}

}  // namespace
}  // namespace forestlod
