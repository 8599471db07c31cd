#include <rapidcheck.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/random.hpp"
#include "core/image/image_files.hpp"
#include "core/scene/load_scene.hpp"
#include "core/tree/curl_variants.hpp"
#include "core/tree/grow/base_leaves.hpp"
#include "core/tree/grow/grow.hpp"
#include "core/tree/import/tissue.hpp"
#include "tests/tree/import/fixture.hpp"

namespace forestlod {
namespace {

using ImportLeaves = Import;

/// 0.4% of the diagonal of `leaf_card`, which `scattered` scales by up to 2.
constexpr float tolerance_m = 0.0018F;

Triangles shuffled(Triangles triangles, uint64_t seed) {
  Random random(seed);
  for (auto i = static_cast<uint32_t>(triangles.size()); i > 0; --i) {
    std::swap(triangles[i - 1], triangles[random.below(i)]);
    std::ranges::rotate(triangles[i - 1], triangles[i - 1].begin() + random.below(3));
  }
  return triangles;
}

TEST_F(ImportLeaves, AreRebuiltWithinTheToleranceHoweverTheyDiffer) {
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

TEST_F(ImportLeaves, ThirtyTwoBaseLeavesOfAGrownTreeAreFoundInShuffledTriangles) {
  Prototype grown = grow_tree(load_preset("oak"), Grade::game, 1);
  grown.base_leaves.clear();
  for (int width = 0; width < 8; ++width) {
    const LeafLook look{.style = LeafStyle::lobed, .width_scale = 0.6F + 0.1F * static_cast<float>(width)};
    std::ranges::move(modelled_leaves(look), std::back_inserter(grown.base_leaves));
  }
  ASSERT_GT(grown.leaves.size(), 640);
  grown.leaves.resize(640);
  for (uint32_t i = 0; i < 640; ++i) grown.leaves[i].base = i % 32;
  const Mesh flat = expand_leaves(grown, grown.leaves).at(0);
  Triangles leaves(flat.triangles());
  for (size_t i = 0; i < flat.indices.size(); ++i) leaves[i / 3][i % 3] = flat.vertices[flat.indices[i]];

  const Prototype tree = read_gltf(gltf_of(shuffled(leaves, 1), folder)).prototype;
  EXPECT_EQ(tree.leaves.size(), 640);
  EXPECT_EQ(count_triangles(tree), leaves.size());
  ASSERT_EQ(tree.base_leaves.size(), 32);
  for (uint32_t base = 0; base < 32; ++base) EXPECT_EQ(std::ranges::count(tree.leaves, base, &Leaf::base), 20);
  EXPECT_EQ(find_curl_variants(tree.base_leaves).shapes.size(), 8);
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

TEST_F(ImportLeaves, MirroredOnesGetTheirOwnBaseAndShareItsShape) {
  Triangles mirrored = moved(leaf_card(0.05F), glm::scale(glm::mat4(1), {-1, 1, 1}));
  for (Triangle& triangle : mirrored) std::ranges::reverse(triangle);
  const Triangles leaves = scattered(leaf_card(0.05F), 10, 1) + scattered(mirrored, 10, 2);
  const Prototype tree = read_crown(leaves).prototype;
  EXPECT_EQ(tree.base_leaves.size(), 2);
  EXPECT_EQ(find_curl_variants(tree.base_leaves).shapes.size(), 1);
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

TEST_F(ImportLeaves, KeepAStalkThatSharesNoVertexWithThem) {
  const auto leaves_with_stalk_to = [&](float y) {
    const Triangles stalk{{Vertex{{0.09F, y - 0.2F, 0}}, Vertex{{0.11F, y - 0.2F, 0}}, Vertex{{0.1F, y, 0}}}};
    return read_crown(scattered(leaf_card() + stalk, 9, 1)).prototype.leaves.size();
  };
  EXPECT_EQ(leaves_with_stalk_to(0.05F), 9);
  EXPECT_EQ(leaves_with_stalk_to(-0.5F), 18);
}

/// A pole of twenty storeys. Each has a card on one of its edges, and every other one a patch of moss. `paint` is told
/// whether a triangle is green.
Triangles welded_tree(const std::function<void(Vertex&, bool)>& paint) {
  Triangles all;
  const auto add = [&](Triangle triangle, bool green) {
    for (Vertex& corner : triangle) paint(corner, green);
    all.push_back(triangle);
  };
  for (int storey = 0; storey < 20; ++storey) {
    const glm::mat4 lift = glm::translate(glm::mat4(1), {0, 0.25F * static_cast<float>(storey), 0});
    const Triangles ring = moved(trunk(0.25F, 0.2F), lift);
    for (size_t i = 0; i < ring.size(); ++i) add(ring[i], storey % 2 == 1 && i / 2 == 3);
    const auto at = [&](float out, float up) {
      return Vertex{lift * glm::vec4(0.2F + 0.5F * out, 0.25F * up, -0.2F * out * up, 1), {0, 0, 1}, {out, up}};
    };
    add({at(0, 0), at(1, 0), at(1, 1)}, true);
    add({at(0, 0), at(1, 1), at(0, 1)}, true);
  }
  return all;
}

TEST_F(ImportLeaves, ThatAreWeldedToTheWoodAreCutFromItByColourOrTexture) {
  const auto expect_cut = [](const ImportedTree& tree) {
    EXPECT_EQ(tree.prototype.leaves.size(), 20);
    EXPECT_EQ(tree.prototype.base_leaves.size(), 1);
    EXPECT_EQ(count_triangles(tree.prototype.wood), 20 * 12);
    EXPECT_THAT(tree.notes, has_note("20 leaves are cut from its wood"));
  };
  for (const Rgba8 leaf : {Rgba8(30, 90, 10, 255), Rgba8(200, 120, 8, 255)}) {
    const auto paint = [&](Vertex& corner, bool green) {
      corner.colour = green ? leaf : Rgba8(60, 35, 15, 255);
      corner.uv = {0, 0};
    };
    Json gltf = gltf_of(welded_tree(paint), folder);
    gltf["materials"][0]["name"] = "tree";
    expect_cut(read_gltf(gltf));
  }
  // The atlas has bark on its left. On its right is green, or bark's colour with holes.
  for (const bool by_holes : {false, true}) {
    Image8 atlas(64, 64, Rgba8(130, 100, 70, 255));
    for (int texel = 0; texel < 32 * 64; ++texel) {
      Rgba8& colour = atlas.at(32 + texel % 32, texel / 32);
      colour = by_holes ? Rgba8(130, 100, 70, texel / 32 % 32 < 8 ? 0 : 255) : Rgba8(70, 150, 50, 255);
    }
    folder.write("atlas.png", encode_png(atlas));
    const auto paint = [](Vertex& corner, bool green) {
      corner.uv.x = 0.05F + 0.4F * corner.uv.x + (green ? 0.5F : 0);
    };
    expect_cut(read_obj(obj_part("tree", welded_tree(paint)), "newmtl tree\nmap_Kd atlas.png\n"));
  }
}

TEST_F(ImportLeaves, AreWhatTheSceneSaysTheyAre) {
  const std::string model = folder
                                .write("tree.obj", obj_part("m1", trunk(5, 0.2F)) +
                                                       obj_part("bark_tufts", scattered(trunk(0.3F, 0.02F), 7, 1)) +
                                                       obj_part("leaf_litter", scattered(leaf_card(), 30, 2)))
                                .string();
  const auto leaves_with = [&](const std::string& keys) {
    const std::string written = R"({"trees": [{)" + keys + R"("model": ")" + model + R"("}]})";
    const Json resolved = scene_to_json(read_input(JsonNode::parse(written, "test")));
    return load_scene(read_input(JsonNode(resolved, "test")), [](std::string_view) {})
        .stands.at(0)
        .prototype.leaves.size();
  };
  EXPECT_EQ(leaves_with(""), 30);
  EXPECT_EQ(leaves_with(R"("leaf_materials": ["bark_tufts"],)"), 37);
  EXPECT_EQ(leaves_with(R"("leaf_materials": ["bark_tufts"], "wood_materials": ["leaf_litter"],)"), 7);
  EXPECT_THAT(input_error_of([&] { leaves_with(R"("wood_materials": ["leaf_liter"],)"); }),
              HasSubstr(R"(tree.obj: wood_materials: unknown material "leaf_liter"; did you mean "leaf_litter"?)"));
  EXPECT_THAT(input_error_of([&] { leaves_with(R"("leaf_materials": ["m1"], "wood_materials": ["m1"],)"); }),
              HasSubstr("trees[0].wood_materials[0]: is among"));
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
