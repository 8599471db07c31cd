#include "core/tree/import/own_lods.hpp"

#include <nlohmann/json.hpp>

#include "core/scene/load_model.hpp"
#include "tests/tree/import/fixture.hpp"

namespace forestlod {
namespace {

using OwnLods = Import;
using testing::ElementsAre;

/// Its first leaves are the same whatever their count.
std::string tree_obj(int leaves, const std::string& lod, const glm::mat4& place = glm::mat4(1)) {
  return obj_part("bark", moved(trunk(5, 0.2F), place), "a" + lod) +
         obj_part("leaves", moved(scattered(leaf_card(), leaves, 1), place), "b" + lod);
}

std::vector<size_t> leaf_counts(const ImportedTree& tree) {
  std::vector<size_t> counts{tree.prototype.leaves.size()};
  for (const Prototype& level : tree.levels) counts.push_back(level.leaves.size());
  return counts;
}

TEST(LodNames, HaveTheirNumber) {
  for (const char* name : {"Oak_LOD2", "oak_lod2.001", "LOD2", "Oak-Lod_02_leaves", "OakLOD2"})
    EXPECT_EQ(lod_number(name), 2) << name;
  for (const char* name : {"Oak_LOD", "clod2", "Lodgepole2", "LODGroup", "lod", "Oak_LOD.002"})
    EXPECT_EQ(lod_number(name), std::nullopt) << name;
}

TEST_F(OwnLods, NodesAreLevelsInTheOrderOfTheirNumbers) {
  const ImportedTree tree = read_obj(tree_obj(3, "_LOD10") + tree_obj(30, "_lod0") + tree_obj(9, "_Lod2") +
                                     obj_part("leaves", scattered(leaf_card(), 1, 2), "nest"));
  EXPECT_THAT(leaf_counts(tree), ElementsAre(31, 10, 4));
  EXPECT_THAT(tree.notes, AllOf(has_note("it has 3 LODs"), has_note("every level has them")));
}

TEST_F(OwnLods, MeshesWithNoNumberAreTheFinestIfThatIsMissing) {
  EXPECT_THAT(leaf_counts(read_obj(tree_obj(30, "") + tree_obj(9, "_LOD1"))), ElementsAre(30, 9));
  const auto crown = [](int leaves, const char* name) {
    return obj_part("leaves", scattered(leaf_card(), leaves, 1), name);
  };
  const ImportedTree shared = read_obj(obj_part("bark", trunk(5, 0.2F)) + crown(30, "LOD1") + crown(9, "LOD2"));
  EXPECT_THAT(leaf_counts(shared), ElementsAre(30, 9));
  EXPECT_EQ(count_triangles(shared.levels.at(0).wood), 12);
}

std::string crown_obj(int leaves, const std::string& name) {
  return obj_part("leaves", scattered(leaf_card(), leaves, 1), name);
}

/// Upright, and as large as the tree.
std::string billboard_obj(const std::string& name) {
  const auto at = [](float x, float y) { return Vertex{.position = {4 * x - 2, 5 * y, 0}, .uv = {x, y}}; };
  return obj_part("leaves", {{at(0, 0), at(1, 0), at(1, 1)}, {at(0, 0), at(1, 1), at(0, 1)}}, name);
}

std::vector<size_t> wood_counts(const ImportedTree& tree) {
  std::vector<size_t> counts{count_triangles(tree.prototype.wood)};
  for (const Prototype& level : tree.levels) counts.push_back(count_triangles(level.wood));
  return counts;
}

TEST_F(OwnLods, APartWithNoNodeAtALevelCarriesOnButNotIntoABillboard) {
  const std::string finest = obj_part("bark", trunk(5, 0.2F), "Trunk_LOD0") + crown_obj(30, "Leaves_LOD0");
  const ImportedTree tree =
      read_obj(finest + crown_obj(9, "Leaves_LOD1") + crown_obj(3, "Cards_LOD2") + billboard_obj("Leaves_LOD3"));
  EXPECT_THAT(leaf_counts(tree), ElementsAre(30, 9, 3, 1));
  EXPECT_THAT(wood_counts(tree), ElementsAre(12, 12, 12, 0));
  EXPECT_THAT(tree.notes, AllOf(has_note(R"(LOD 1 has no mesh for some parts, which carry on from "Trunk_LOD0")"),
                                has_note("level 3: it has no wood")));
  EXPECT_THAT(leaf_counts(read_obj(finest + obj_part("bark", trunk(5, 0.2F), "Trunk_LOD1"))), ElementsAre(30, 30));

  const ImportedTree renamed = read_obj(finest + tree_obj(9, "_LOD1"));
  EXPECT_THAT(leaf_counts(renamed), ElementsAre(30, 9));
  EXPECT_THAT(wood_counts(renamed), ElementsAre(12, 12));
}

TEST_F(OwnLods, ABillboardNodeIsTheLastLevelAndStandsAlone) {
  for (const char* name : {"Birch_Billboard", "impostor"}) {
    const ImportedTree tree = read_obj(billboard_obj(name) + obj_part("bark", trunk(5, 0.2F)) +
                                       crown_obj(30, "Birch_LOD0") + crown_obj(9, "Birch_LOD1"));
    EXPECT_THAT(leaf_counts(tree), ElementsAre(30, 9, 1));
    EXPECT_THAT(wood_counts(tree), ElementsAre(12, 12, 0));
  }
  const ImportedTree cards =
      read_obj(obj_part("bark", trunk(5, 0.2F)) + crown_obj(30, "Billboards_LOD0") + crown_obj(9, "Billboards_LOD1"));
  EXPECT_THAT(wood_counts(cards), ElementsAre(12, 12));
  EXPECT_THAT(read_obj(tree_obj(9, "") + billboard_obj("Billboard")).notes, has_note("drawn with the rest"));
}

TEST_F(OwnLods, ABillboardFileIsASiblingAndAStrayGetsANote) {
  const auto file = folder.write("oak_LOD0.obj", tree_obj(30, ""));
  folder.write("oak_LOD1_low.obj", tree_obj(9, ""));
  for (const char* name : {"oak_LOD2_Billboard.obj", "oak_Impostor_LOD2.obj", "oak_billboard.obj"}) {
    const auto billboard = folder.write(name, billboard_obj("card"));
    EXPECT_THAT(leaf_counts(import_tree(billboard, {})), ElementsAre(30, 1)) << name;
    const ImportedTree tree = import_tree(file, {});
    EXPECT_THAT(leaf_counts(tree), ElementsAre(30, 1)) << name;
    EXPECT_THAT(tree.notes, has_note("oak_LOD1_low.obj is not read"));
    remove(billboard);
  }
}

TEST_F(OwnLods, TheFinestIsTheSourceWhateverItsNumber) {
  EXPECT_THAT(leaf_counts(read_obj(tree_obj(3, "_LOD0") + tree_obj(9, "_LOD1") + tree_obj(30, "_LOD2"))),
              ElementsAre(30, 9, 3));
  folder.write("oak_LOD1.obj", tree_obj(30, ""));
  const ImportedTree tree = import_tree(folder.write("oak_LOD0.obj", tree_obj(9, "")), {});
  EXPECT_THAT(leaf_counts(tree), ElementsAre(30, 9));
  EXPECT_THAT(tree.notes, has_note("have 48, 132 triangles"));
}

TEST_F(OwnLods, ACollisionHullIsNoPartOfTheTree) {
  const ImportedTree tree = read_obj(tree_obj(9, "_LOD0") + obj_part("bark", trunk(5, 1), "UCX_a_LOD0_00"));
  EXPECT_EQ(count_triangles(tree.prototype.wood), 12);
  EXPECT_THAT(tree.notes, has_note("1 meshes are named as collision hulls"));
}

TEST_F(OwnLods, ANodeTakesItsParentsLod) {
  Json gltf = gltf_of(leaf_card(), folder);
  gltf["scenes"][0]["nodes"] = {0, 1};
  gltf["nodes"] = Json::parse(R"([{"name": "LOD1", "mesh": 0}, {"name": "LOD0", "children": [2, 3]}, {"mesh": 0},
                                  {"mesh": 0, "translation": [0, 0.1, 0.1]}])");
  EXPECT_THAT(leaf_counts(read_gltf(gltf)), ElementsAre(2, 1));
}

TEST_F(OwnLods, AnyOfTheSiblingFilesGivesTheWholeChain) {
  folder.write("Oak_LOD0.obj", tree_obj(30, ""));
  folder.write("oak_lod1.OBJ", tree_obj(9, ""));
  folder.write("Oak_LOD2.obj", tree_obj(3, ""));
  folder.write("Oak.obj", tree_obj(50, ""));
  folder.write("Oak2_LOD3.obj", tree_obj(1, ""));
  const auto counts = [&](const char* name) { return leaf_counts(import_tree(folder.path() / name, {})); };
  EXPECT_THAT(counts("Oak_LOD0.obj"), ElementsAre(30, 9, 3));
  EXPECT_THAT(counts("Oak_LOD2.obj"), ElementsAre(30, 9, 3));
  EXPECT_THAT(counts("Oak.obj"), ElementsAre(50));
  remove(folder.path() / "Oak_LOD0.obj");
  EXPECT_THAT(counts("Oak.obj"), ElementsAre(50, 9, 3));
}

TEST_F(OwnLods, EveryLevelIsPlacedAndShadedLikeTheFinest) {
  const glm::mat4 z_up_cm = glm::rotate(glm::scale(glm::mat4(1), glm::vec3(100)), pi / 2, {1, 0, 0});
  const auto file =
      folder.write("tree.obj", tree_obj(400, "_LOD0", z_up_cm) + tree_obj(20, "_LOD1", z_up_cm) +
                                   tree_obj(20, "_LOD2", glm::translate(z_up_cm, {8, 0, 0})) + tree_obj(20, "_LOD3"));
  const LoadedModel loaded = load_model({.source = file, .height_m = 10}, {});
  const std::vector<Leaf>& finest = loaded.stand.prototype.leaves;
  ASSERT_EQ(loaded.stand.authored_levels.size(), 3);
  const std::vector<Mesh> expected = expand_leaves(loaded.stand.prototype, std::span(finest).first(20));
  for (const Prototype& level : loaded.stand.authored_levels) {
    const std::vector<Mesh> found = expand_leaves(level, level.leaves);
    ASSERT_EQ(found.at(0).vertices.size(), expected.at(0).vertices.size());
    for (size_t i = 0; i < found[0].vertices.size(); ++i) {
      ASSERT_LT(glm::distance(found[0].vertices[i].position, expected[0].vertices[i].position), 1e-3);
      ASSERT_NEAR(found[0].vertices[i].colour.g, expected[0].vertices[i].colour.g, 3);
    }
  }
  EXPECT_LT(std::ranges::min(expected[0].vertices, {}, [](const Vertex& v) { return v.colour.g; }).colour.g, 150);
  EXPECT_THAT(loaded.notes, AllOf(has_note("level 2: it stands apart"), has_note("level 3: it is 0.0")));
}

}  // namespace
}  // namespace forestlod
