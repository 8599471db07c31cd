#include <gtest/gtest.h>

#include "core/image/flip.hpp"
#include "core/tree/export_gltf.hpp"
#include "core/tree/grow/base_leaves.hpp"
#include "core/tree/grow/grow.hpp"
#include "core/tree/import/import.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gltf_validator.hpp"
#include "tests/support/rig.hpp"

namespace forestlod {
namespace {

size_t leaf_triangles(const Prototype& tree) { return count_triangles(tree) - count_triangles(tree.wood); }

std::filesystem::path write_glb(const Prototype& tree, const TempFolder& folder) {
  return folder.write("tree.glb", encode_glb(tree.name, expand_tree(tree), tree.materials, tree.base_leaves));
}

Prototype expect_the_same_leaves(const Prototype& tree, const std::filesystem::path& file) {
  Prototype again = import_tree(file, {}).prototype;
  EXPECT_EQ(leaf_triangles(again), leaf_triangles(tree));
  EXPECT_EQ(count_triangles(again.wood), count_triangles(tree.wood));
  EXPECT_EQ(again.leaves.size(), tree.leaves.size());
  EXPECT_LE(again.base_leaves.size(), tree.base_leaves.size());
  return again;
}

TEST(Export, AnExportedTreeImportsWithTheSameLeavesAndLooks) {
  const TempFolder folder;
  const Scene grown = scene_of_one(grow_tree(load_preset("aspen"), Grade::game, 1));
  const Prototype& tree = grown.stands[0].prototype;
  Scene imported = scene_of_one(expect_the_same_leaves(tree, write_glb(tree, folder)));
  // The importer puts the lowest wood on the ground.
  imported.stands[0].trees[0].position = grown.stands[0].bounds.box.low - imported.stands[0].bounds.box.low;
  // The importer reads no normal maps.
  const View view{.camera = camera_for_height(grown, 150, {160, 160}),
                  .size_px = {160, 160},
                  .environment = {.normal_maps = false}};
  EXPECT_LT(mean_flip(Reference(grown, {}).frame(view).picture, Reference(imported, {}).frame(view).picture), 0.005);
}

TEST(Export, ALeafOfLoosePartsImportsAgainAsOne) {
  const TempFolder folder;
  Prototype tree = grow_tree(load_preset("bush"), Grade::game, 1);
  tree.leaves.resize(40);
  for (Material& material : tree.materials)
    material = {material.name, square_leaves({}, 1).materials[0].albedo, material.tissue};
  for (const LeafStyle style : {LeafStyle::maple, LeafStyle::pinnate, LeafStyle::needles, LeafStyle::frond}) {
    tree.base_leaves = modelled_leaves({.style = style});
    for (Mesh& leaf : tree.base_leaves) leaf.material = 1;
    expect_the_same_leaves(tree, write_glb(tree, folder));
  }
}

TEST(Export, ATreeTooLargeToExpandIsRefused) {
  Species oak = load_preset("oak");
  oak.leaf.style = LeafStyle::frond;
  EXPECT_NE(input_error_of([&] { grow_tree(oak, Grade::film, 1); }).find("over the limit of 50 M"), std::string::npos);
}

TEST(Export, TheTopOfTheBarksImageIsTowardTheTopOfTheTrunk) {
  std::vector<Vertex> trunk = grow_tree(load_preset("aspen"), Grade::game, 1).wood[0].vertices;
  std::erase_if(trunk, [](const Vertex& vertex) { return vertex.joint != 0; });
  const auto [foot, tip] = std::ranges::minmax(trunk, {}, [](const Vertex& vertex) { return vertex.position.y; });
  EXPECT_LT(tip.uv.y, foot.uv.y);
}

TEST(Export, BendingTurnsLeafNormalsOutOfTheCrown) {
  const Prototype tree = square_leaves({{5, 0, 0}, {-5, 0, 0}}, 0.01F);
  std::vector<Mesh> meshes = expand_tree(tree);
  bend_leaf_normals(meshes, tree.materials, {glm::vec3(-5), glm::vec3(5)}, 0.5F);
  EXPECT_NEAR(meshes[0].vertices.front().normal.x, std::sqrt(0.5), 0.01);
  EXPECT_NEAR(meshes[0].vertices.back().normal.x, -std::sqrt(0.5), 0.01);
}

class SlowExport : public testing::TestWithParam<std::tuple<std::string_view, Grade>> {};

TEST_P(SlowExport, ImportsAgainAndPassesKhronossValidator) {
  const TempFolder folder;
  const Prototype tree = grow_tree(load_preset(std::get<0>(GetParam())), std::get<1>(GetParam()), 1);
  const std::filesystem::path file = write_glb(tree, folder);
  expect_the_same_leaves(tree, file);

  expect_valid_gltf(file);
}

INSTANTIATE_TEST_SUITE_P(Presets, SlowExport,
                         testing::Combine(testing::ValuesIn(preset_names()), testing::Values(Grade::game, Grade::film)),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param)) + "_" +
                                  std::string(name_of(std::get<1>(test.param), grade_names));
                         });

}  // namespace
}  // namespace forestlod
