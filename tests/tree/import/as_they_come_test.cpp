// Models in any position, with their files in any place, and past the limits.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "core/image/image_files.hpp"
#include "core/scene/load_model.hpp"
#include "core/tree/export_gltf.hpp"
#include "core/tree/grow/grow.hpp"
#include "core/tree/import/text_checks.hpp"
#include "tests/tree/import/fixture.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;
using testing::Not;

const Triangles crown = scattered(leaf_card(), 40, 1) + moved(leaf_card(), glm::translate(glm::mat4(1), {0, 4.5F, 0}));

TEST_F(Import, StandsUpATreeAlongAnyAxisAtAnyOriginInAnyUnit) {
  for (const glm::vec4 turn :
       {glm::vec4(1, 0, 0, 0), {1, 0, 0, 1}, {1, 0, 0, 2}, {1, 0, 0, 3}, {0, 0, 1, 1}, {0, 0, 1, 3}}) {
    const glm::mat4 away = glm::scale(glm::translate(glm::mat4(1), {2200, -700, 900}), glm::vec3(100));
    const glm::mat4 placed = glm::rotate(away, turn.w * pi / 2, glm::vec3(turn));
    const ImportedTree tree =
        read_obj(obj_part("bark", moved(trunk(3, 0.2F), placed)) + obj_part("leaves", moved(crown, placed)));
    EXPECT_NEAR(height_of(tree), 4.9, 1e-3) << turn.z << " " << turn.w;
    EXPECT_NEAR(measure_bounds({.wood = tree.prototype.wood}).height_m(), 3, 1e-3);
  }
}

TEST_F(Import, ASnagDoesNotStandOnItsStub) {
  const glm::mat4 level = glm::rotate(glm::translate(glm::mat4(1), {0, 3, 0}), pi / 2, {0, 0, 1});
  EXPECT_NEAR(height_of(read_obj(obj_part("bark", trunk(6, 0.3F) + moved(trunk(1, 0.05F), level)))), 6, 1e-4);
}

using SlowImport = Import;

TEST_F(SlowImport, EveryPresetEndsUprightHoweverItLies) {
  for (const std::string_view preset : preset_names()) {
    const Prototype grown = grow_tree(load_preset(preset), Grade::game, 1);
    const float top_m = measure_bounds({.wood = grown.wood}).height_m();
    for (const glm::vec3 turn : {glm::vec3(0), {pi / 2, 0, 0}, {0, 0, pi / 2}, {pi, 0, 0}}) {
      std::vector<Mesh> meshes = expand_tree(grown);
      for (Mesh& mesh : meshes) {
        for (Vertex& vertex : mesh.vertices)
          vertex.position = glm::quat(turn) * vertex.position + glm::vec3(40, 30, -20);
      }
      const Prototype tree = import_tree(folder.write("a.glb", encode_glb("a", meshes, grown.materials)), {}).prototype;
      const glm::vec3 foot = tree.wood.at(0).vertices.at(0).position;
      EXPECT_LT(glm::length(foot), 0.15F * top_m) << preset << " " << turn.x << " " << turn.z;
    }
  }
}

TEST_F(Import, ANodeMayLieFarAwayButVerticesMayNot) {
  Json gltf = gltf_of(crown, folder);
  const Prototype near = read_gltf(gltf).prototype;
  gltf["nodes"][0]["translation"] = {500'000, 200, -4'000'000};
  const Prototype far = read_gltf(gltf).prototype;
  EXPECT_EQ(far.base_leaves.size(), 1);
  EXPECT_LT(glm::distance(far.leaves.at(7).position, near.leaves.at(7).position), 1e-5);
  const Triangles on_a_map = moved(trunk(5, 1), glm::translate(glm::mat4(1), {500'000, 0, 4'000'000}));
  EXPECT_THAT(input_error_of([&] { read_obj(obj_part("bark", on_a_map)); }), HasSubstr("export it at the origin"));
}

TEST_F(Import, KeepsVertexColoursAndNeedsNoNormalsOrTextureCoordinates) {
  write_png(folder.path() / "a.png", Image8(2, 2, {188, 188, 188, 255}));
  const ImportedTree tree =
      read_obj("usemtl bark\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 3 0 0 0 1\nf 1 2 3\n", "newmtl bark\nmap_Kd a.png\n");
  const Vertex top = tree.prototype.wood.at(0).vertices.at(2);
  EXPECT_EQ(top.colour, Rgba8(0, 0, 255, 255));
  EXPECT_EQ(top.normal, glm::vec3(0, 0, 1));
  EXPECT_EQ(tree.prototype.materials.at(0).albedo.mips.at(0).pixels, std::vector(1, Rgba8(188, 188, 188, 255)));
  EXPECT_THAT(tree.notes, has_note("no texture coordinates"));
}

TEST_F(Import, FindsFilesNamedAsOnAnotherMachine) {
  const std::string obj = obj_part("bark", trunk(5, 0.2F));
  for (int row = 0; const auto& [named, stored] : {std::pair{R"(D:\Art\Oak\Bark.PNG)", "materials/textures/bark.png"},
                                                   {R"(..\Maps\BARK.png)", "maps/Bark.png"},
                                                   {R"(C:\Art\Sources\Bark.png)", "meshes/sources/bark.png"},
                                                   {"file:///home/a/my%20bark.png", "meshes/Tree.fbm/my bark.png"},
                                                   {"bark.psd", "meshes/Textures/bark.png"}}) {
    const fs::path pack = std::to_string(++row);
    write_png(folder.path() / pack / stored, Image8(1, 1, {9, 8, 7, 255}));
    folder.write(pack / "meshes/my oak.mtl", fmt::format("newmtl bark\r\nmap_Kd {}\r\n", named));
    const auto file = folder.write(pack / "meshes/tree.obj", "mtllib C:\\Art\\My Oak.MTL\r\n" + obj);
    EXPECT_EQ(import_tree(file, {}).prototype.materials.at(0).albedo.mips[0].at(0, 0), Rgba8(9, 8, 7, 255)) << named;
  }
  Json gltf = gltf_of(crown, folder);
  gltf["buffers"][0]["uri"] = "Export\\TREE.Bin";
  EXPECT_EQ(read_gltf(gltf).prototype.leaves.size(), 41);
}

TEST_F(Import, SaysWhichMeshesNoNodeShows) {
  Json gltf = gltf_of(crown, folder);
  gltf["meshes"].push_back(gltf["meshes"][0]);
  gltf["nodes"].push_back({{"mesh", 1}});
  EXPECT_THAT(read_gltf(gltf).notes, has_note("1 meshes are on no node of its scene"));
}

TEST_F(Import, ReportsWhyEachMaterialIsWhatItIs) {
  const ImportedTree tree = read_obj(obj_part("m1", trunk(5, 0.2F)) + obj_part("m2", crown) +
                                         obj_part("m3", leaf_card(), "fronds") + obj_part("bark", trunk(1, 0.1F)),
                                     "newmtl m1\nnewmtl m2\nnewmtl m3\nnewmtl bark\n");
  ASSERT_EQ(tree.materials.size(), 4);
  EXPECT_THAT(tree.materials[0].reasons, has_note("neither flat nor small and green"));
  EXPECT_THAT(tree.materials[1].reasons, has_note("41 of its 41 pieces are taken for leaves: 41 flat"));
  EXPECT_EQ(tree.materials[1].leaves, 41);
  EXPECT_THAT(tree.materials[2].reasons, has_note("a node's name says leaves"));
  EXPECT_THAT(tree.materials[3].reasons, has_note("its name says wood"));
}

TEST_F(Import, NamesTheExportForAProgramsOwnFile) {
  for (const auto& [extensions, words] :
       {std::pair<std::vector<std::string>, const char*>{{"spm", "SRT", "st", "st9"}, "SpeedTree Modeler, and export"},
        {{"uasset", "umap"}, "static mesh as FBX"},
        {{"usd", "usda", "usdc", "usdz"}, "USD file cannot be read; import it"}}) {
    for (const std::string& extension : extensions) {
      const std::string file = folder.write("oak." + extension, "x").string();
      for (const Json& input : {Json(file), Json{{"trees", {{{"model", file}}}}}})
        EXPECT_THAT(input_error_of([&] { read_input(JsonNode(input, "INPUT")); }), HasSubstr(words)) << input;
    }
  }
}

TEST_F(Import, RefusesNodesNestedTooDeepOrInALoop) {
  Json gltf = gltf_of(crown, folder);
  const auto add_root = [&] {
    gltf["scenes"][0]["nodes"] = {gltf["nodes"].size()};
    gltf["nodes"].push_back({{"children", {gltf["nodes"].size() - 1}}});
  };
  for (int depth = 1; depth < 256; ++depth) add_root();
  EXPECT_EQ(read_gltf(gltf).prototype.leaves.size(), 41);
  add_root();
  EXPECT_THAT(input_error_of([&] { read_gltf(gltf); }), HasSubstr("nested more than 256 deep"));
  gltf["nodes"][255]["children"] = {256};
  EXPECT_THAT(input_error_of([&] { read_gltf(gltf); }), HasSubstr("two parents"));

  std::string flat;
  std::string deep;
  for (int i = 0; i < 257; ++i) {
    flat += "<node id='a'></node><node/><node />";
    deep += "<node id='a'>";
  }
  EXPECT_NO_THROW(check_collada(flat, "a.dae"));
  EXPECT_THAT(input_error_of([&] { check_collada(deep, "a.dae"); }), HasSubstr("nested more than 256 deep"));
}

TEST(ObjChecker, GivesTheSameWhereverItsBlocksEnd) {
  const std::string text = "mtllib a b.mtl\r\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nusemtl oak\nf 1 2 -2\n";
  for (size_t cut = 0; cut <= text.size(); ++cut) {
    ObjChecker checker(text.size(), "a.obj");
    checker.read(text.substr(0, cut));
    checker.read(text.substr(cut));
    Notes notes;
    const ObjMaterials materials = checker.finish(notes);
    EXPECT_THAT(materials.files, testing::ElementsAre("a b.mtl"));
    EXPECT_THAT(materials.used, testing::ElementsAre("oak"));
    EXPECT_THAT(notes, testing::ElementsAre(HasSubstr("1 vertices belong to no face")));
  }
}

TEST(SlowObjChecker, CountsThePolygonsTriangles) {
  std::string polygon = "f";
  for (int corner = 0; corner < 1002; ++corner) polygon += " 1";
  ObjChecker checker(0, "a.obj");
  for (int face = 0; face < 50'001; ++face) checker.read(polygon + "\n");
  Notes notes;
  EXPECT_THAT(input_error_of([&] { checker.finish(notes); }), HasSubstr("a.obj: 50001000 triangles is too many"));
}

TEST_F(Import, ReadsATgaThatIsEmbeddedOrBeside) {
  const std::string tga("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x20\x08\1\2\3\xFF\1\2\3\0", 26);
  folder.write("Leaf.tga", tga);
  Json gltf = gltf_of(crown, folder);
  gltf["images"] = {
      {{"bufferView", add_view(gltf, std::as_bytes(std::span(tga)), folder)}, {"mimeType", "image/x-tga"}}};
  gltf["textures"] = {{{"source", 0}}};
  gltf["materials"][0].update(
      {{"alphaMode", "BLEND"}, {"pbrMetallicRoughness", {{"baseColorTexture", {{"index", 0}}}}}});
  for (const ImportedTree& tree : {read_gltf(gltf), read_crown(crown, "newmtl leaves\nmap_Kd leaf.TGA\n")}) {
    EXPECT_TRUE(leaf_material(tree).cutout);
    EXPECT_EQ(leaf_material(tree).albedo.mips[0].at(0, 0), Rgba8(3, 2, 1, 255));
  }
}

TEST_F(Import, ReadsAColladasUnitUpAxisAndNodesNamedAsLods) {
  const auto node = [](const char* id, const char* name, const char* scale) {
    return fmt::format(R"(<node id="{}" name="{}"><scale>{}</scale><instance_geometry url="#g"/></node>)", id, name,
                       scale);
  };
  const ImportedTree tree = import_tree(
      folder.write(
          "tree.dae",
          R"(<COLLADA version="1.4.1">
    <asset><unit meter="0.0254"/><up_axis>X_UP</up_axis></asset>
    <library_geometries><geometry id="g"><mesh>
      <source id="p"><float_array id="a" count="9">0 0 0 0 9 0 100 0 0</float_array><technique_common>
        <accessor source="#a" count="3" stride="3">
          <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
        </accessor></technique_common></source>
      <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
      <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
    </mesh></geometry></library_geometries>
    <library_visual_scenes><visual_scene id="s">)" +
              node("n1", "a_LOD1", "1.1 1 1") + node("n2", "a_LOD0", "1 -1 1") +
              R"(</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)"),
      {});
  EXPECT_NEAR(height_of(tree), 2.54, 1e-4);
  EXPECT_NEAR(measure_bounds(tree.levels.at(0)).height_m(), 2.794, 1e-4);
}

TEST_F(Import, RefusesByFileSizesAndImageHeadersBeforeItReadsTheMesh) {
  fs::resize_file(folder.write("huge.fbx", ""), size_t{5} << 30);
  EXPECT_THAT(input_error_of([&] { import_tree(folder.path() / "huge.fbx", {}); }), HasSubstr("bytes is too many"));
  folder.write("wide.png", encode_png(Image8(20000, 1)).substr(0, 40));
  // assimp would refuse these meshes.
  EXPECT_THAT(input_error_of([&] { read_obj("usemtl a\nf 1 2 3\n", "newmtl a\nmap_d wide.png\n"); }),
              HasSubstr("wide.png: 20000 x 1 pixels"));
  EXPECT_THAT(read_crown(crown, "newmtl leaves\nnewmtl unused\nmap_Kd wide.png\n").notes, Not(has_note("wide.png")));
  Json gltf = gltf_of(crown, folder);
  gltf.update(Json::parse(R"({"images": [{"uri": "wide.png"}], "textures": [{"source": 0}],
      "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"));
  folder.write("tree.bin", "");
  EXPECT_THAT(input_error_of([&] { read_gltf(gltf); }), HasSubstr("wide.png: 20000 x 1 pixels"));
}

TEST_F(Import, TheCacheFollowsEveryFileThatIsReadOrMissed) {
  const Cache cache(folder.path() / "cache");
  const TreeSpec tree{folder.write("tree.obj", "mtllib tree.mtl\n" + obj_part("bark", trunk(5, 0.2F)))};
  const auto colour = [&] { return load_model(tree, cache).stand.prototype.materials.at(0).albedo.mips[0].at(0, 0); };
  folder.write("tree.mtl", "newmtl bark\nKd 1 0 0\nmap_Kd a.png\n");
  EXPECT_EQ(colour(), Rgba8(255, 0, 0, 255));
  const fs::path entry = fs::directory_iterator(cache.folder() / "models")->path();
  const fs::path link = folder.path() / "link";
  fs::create_hard_link(entry, link);
  EXPECT_THAT(load_model(tree, cache).notes, has_note("a.png is missing"));
  EXPECT_TRUE(fs::equivalent(entry, link)) << "it was imported and stored again";

  folder.write("tree.mtl", "newmtl bark\nKd 0 1 0\nmap_Kd a.png\n");
  EXPECT_EQ(colour(), Rgba8(0, 255, 0, 255));
  for (const Rgba8 texel : {Rgba8(1, 2, 3, 255), Rgba8(3, 2, 1, 255)}) {
    write_png(folder.path() / "Textures/A.png", Image8(1, 1, texel));
    EXPECT_EQ(colour(), texel);
  }
  folder.write("tree_LOD1.obj", obj_part("bark", trunk(5, 0.3F)));
  EXPECT_EQ(load_model(tree, cache).stand.authored_levels.size(), 1);
}

}  // namespace
}  // namespace forestlod
