#include <rapidcheck.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/random.hpp"
#include "core/tree/import/tissue.hpp"
#include "tests/tree/import/fixture.hpp"

namespace forestlod {
namespace {

using ImportLeaves = Import;

/// 1% of the diagonal of `leaf_card`, which `scattered` scales by up to 2.
constexpr float tolerance_m = 0.0044F;

Triangles shuffled(Triangles triangles, uint64_t seed) {
  Random random(seed);
  for (auto i = static_cast<uint32_t>(triangles.size()); i > 0; --i) {
    std::swap(triangles[i - 1], triangles[random.below(i)]);
    std::ranges::rotate(triangles[i - 1], triangles[i - 1].begin() + random.below(3));
  }
  return triangles;
}

TEST_F(ImportLeaves, AreRebuiltWithinOnePerCentHoweverTheyDiffer) {
  EXPECT_TRUE(rc::check([&](uint64_t seed) {
    Random random(seed);
    const auto count = 1 + random.below(30);
    Triangles leaves;
    for (uint32_t i = 0; i < count; ++i)
      leaves = leaves + scattered(leaf_card(random.between(-0.03F, 0.03F)), 1, seed + i);
    const Prototype tree = read_crown(shuffled(leaves, seed)).prototype;
    RC_ASSERT(tree.leaves.size() == count);
    RC_ASSERT(count_triangles(tree) == 12 + leaves.size());
    RC_ASSERT(worst_leaf_error(leaves, tree) < 2 * tolerance_m);
  }));
}

TEST_F(ImportLeaves, ThirtyTwoShapesAreFoundInShuffledTriangles) {
  Triangles leaves;
  for (uint64_t i = 0; i < 32; ++i)
    leaves = leaves + scattered(leaf_card(0.01F * static_cast<float>(i) - 0.16F), 40, i);
  const Prototype tree = read_crown(shuffled(leaves, 1)).prototype;
  EXPECT_EQ(tree.leaves.size(), 1280);
  EXPECT_EQ(tree.base_leaves.size(), 32);
  leaves.resize(400);
  EXPECT_LT(worst_leaf_error(leaves, tree), 1e-4);
  for (const Mesh& base : tree.base_leaves) {
    for (const Vertex& vertex : base.vertices) EXPECT_LT(glm::length(vertex.position), 0.5F);
  }
}

TEST_F(ImportLeaves, ShareABaseOnlyWithinTheTolerance) {
  const auto bases_with = [&](float extra) {
    return read_crown(scattered(leaf_card(0.03F), 1, 1) + scattered(leaf_card(0.03F + extra), 1, 2))
        .prototype.base_leaves.size();
  };
  EXPECT_EQ(bases_with(0.3F * tolerance_m), 1);
  // The fit shares the error between the point and the rim, 2 to 1.
  EXPECT_EQ(bases_with(1.6F * tolerance_m), 2);
}

TEST_F(ImportLeaves, MirroredOnesGetTheirOwnBase) {
  const Triangles mirrored = moved(leaf_card(0.05F), glm::scale(glm::mat4(1), {-1, 1, 1}));
  const Triangles leaves = scattered(leaf_card(0.05F), 10, 1) + scattered(mirrored, 10, 2);
  const Prototype tree = read_crown(leaves).prototype;
  EXPECT_EQ(tree.base_leaves.size(), 2);
  EXPECT_LT(worst_leaf_error(leaves, tree), 1e-4);
}

TEST_F(ImportLeaves, ThatTouchByChanceOrCoincideStayApart) {
  const Triangles turned = moved(leaf_card(), glm::rotate(glm::mat4(1), 2.0F, {1, 1, 1}));
  const Prototype tree = read_crown(scattered(leaf_card() + turned + turned, 5, 1)).prototype;
  EXPECT_EQ(tree.leaves.size(), 15);
  EXPECT_EQ(tree.base_leaves.size(), 1);
}

TEST_F(ImportLeaves, PartsThatAlwaysTouchAreOneLeaf) {
  const Triangles stalk{{Vertex{{0, 0, 0}}, Vertex{{-0.1F, 0, 0}}, Vertex{{-0.1F, -0.1F, 0}}}};
  EXPECT_EQ(read_crown(scattered(leaf_card() + stalk, 5, 1)).prototype.leaves.size(), 5);
}

TEST_F(ImportLeaves, WithNoAreaAreLeftOutWithANote) {
  const ImportedTree tree = read_crown(scattered(leaf_card(), 3, 1) + scattered({Triangle{}}, 2, 2));
  EXPECT_EQ(tree.prototype.leaves.size(), 3);
  EXPECT_THAT(tree.notes, has_note("2 loose leaf triangles have no area"));
}

TEST_F(ImportLeaves, KeepTheirTintsAndNormals) {
  Triangles leaves = scattered(leaf_card(), 3, 1);
  for (size_t i = 0; i < leaves.size(); ++i) {
    for (Vertex& corner : leaves[i]) {
      corner.colour = Rgba8(200, 50 * (i / 4 + 1), corner.uv.y == 1 ? 40 : 80, 255);
      if (i / 4 == 2) corner.normal = -corner.normal;
    }
  }
  const Prototype tree = read_gltf(gltf_of(leaves, folder)).prototype;
  EXPECT_EQ(tree.base_leaves.size(), 2);
  for (size_t leaf = 0; leaf < 3; ++leaf) {
    const Mesh rebuilt = expand_leaves(tree, {&tree.leaves.at(leaf), 1}).at(0);
    for (const Vertex& vertex : rebuilt.vertices) {
      EXPECT_EQ(vertex.colour, Rgba8(200, 50 * (leaf + 1), vertex.uv.y == 1 ? 40 : 80, 255));
      EXPECT_LT(glm::distance(vertex.normal, leaves[4 * leaf][0].normal), 1e-3);
    }
  }
}

TEST_F(ImportLeaves, AreToldByTheirObjectsNameOrTheirShape) {
  const Triangles tubes = scattered(trunk(0.3F, 0.02F), 20, 1);
  const std::string wood = obj_part("m1", trunk(5, 0.2F));
  EXPECT_EQ(read_obj(wood + obj_part("m2", tubes, "Needles")).prototype.leaves.size(), 20);

  const ImportedTree bare = read_obj(wood + obj_part("m2", tubes + scattered(leaf_card(), 2, 2)));
  EXPECT_EQ(bare.prototype.leaves.size(), 0);
  EXPECT_THAT(bare.notes, has_note("no leaves found"));

  const ImportedTree mixed = read_obj(obj_part("m1", trunk(5, 0.2F) + tubes + scattered(leaf_card(), 30, 2)));
  EXPECT_EQ(mixed.prototype.leaves.size(), 30);
  EXPECT_EQ(count_triangles(mixed.prototype.wood), 21 * 12);
  EXPECT_EQ(mixed.prototype.materials.at(mixed.prototype.wood.at(0).material).tissue, Tissue::wood);
  EXPECT_EQ(mixed.prototype.materials.at(mixed.prototype.base_leaves.at(0).material).tissue, Tissue::leaf);
  EXPECT_THAT(mixed.notes, has_note("30 of its 51 pieces"));
}

TEST(ImportNames, TellLeavesFromWood) {
  for (const char* name : {"Leav_material", "M_OakFoliage.001", "Redwood_Needles", "ParticleSystem_leaf"}) {
    EXPECT_EQ(tissue_named(name), Tissue::leaf) << name;
  }
  for (const char* name : {"Bark_Broadleaf", "oakWood", "stems_1"}) EXPECT_EQ(tissue_named(name), Tissue::wood) << name;
  for (const char* name : {"Branch_1", "trunk_and_leaves", "RedWood", "leafless", ""}) {
    EXPECT_EQ(tissue_named(name), std::nullopt) << name;
  }
}

}  // namespace
}  // namespace forestlod
