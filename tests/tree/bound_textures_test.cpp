#include <gmock/gmock.h>

#include "core/image/image_files.hpp"
#include "core/tree/paint/materials.hpp"
#include "tests/support/files.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const Rgba8 red(200, 0, 0, 255);
const Rgba8 tilted(218, 128, 218, 255);

class BoundTextureFiles : public testing::Test {
 protected:
  BoundTextureFiles() {
    paint("red.png", red);
    paint("tilted.png", tilted);
  }

  void paint(const std::string& name, Rgba8 colour) const { folder.write("art/" + name, encode_png({12, 7, colour})); }

  Species load(const std::string& textures) const {
    return read_species(
        JsonNode::read(folder.write("tree.json", R"({"preset": "oak", "textures": {)" + textures + "}}")));
  }

  TempFolder folder;
};

TEST_F(BoundTextureFiles, TakeThePlaceOfPaintedOnes) {
  const Species species =
      load(R"("bark_albedo": "art/red.png", "card_albedo": "art/red.png", "card_normal": "art/tilted.png",
              "leaf_normal": "art/tilted.png")");
  const TreeMaterials game = paint_materials(species, Grade::game);
  EXPECT_EQ(game.bark.albedo.mips.back().at(0, 0), red);
  EXPECT_TRUE(game.bark.normal.mips.empty());
  EXPECT_EQ(game.leaves.albedo.mips[0].at(5, 5), red);
  EXPECT_EQ(game.leaves.normal.mips.at(0).at(5, 5), tilted);
  const Material film = paint_materials(species, Grade::film).leaves;
  EXPECT_GT(film.albedo.mips[0].at(5, 5).g, 50);
  EXPECT_EQ(film.normal.mips.at(0).at(5, 5), tilted);
}

TEST_F(BoundTextureFiles, ABoundLeafIsPaintedOntoTheCards) {
  const Rgba8 mean =
      paint_materials(load(R"("leaf_albedo": "art/red.png")"), Grade::game).leaves.albedo.mips.back().at(2, 2);
  EXPECT_GT(mean.r, 3 * mean.g);
}

TEST_F(BoundTextureFiles, ReadBackFromAnywhereAndTheDigestFollowsTheirPixels) {
  const Species species = load(R"("bark_albedo": "art/red.png")");
  const std::string text = json_text(species_to_json(species));
  EXPECT_EQ(species_digest(species_from(text)), species_digest(species));
  paint("red.png", {201, 0, 0, 255});
  EXPECT_NE(species_digest(species_from(text)), species_digest(species));
  EXPECT_NE(species_digest(load_preset("oak")), species_digest(load_preset("ash")));
}

TEST_F(BoundTextureFiles, AreCheckedOnLoading) {
  const auto error = [&](const std::string& textures) { return input_error_of([&] { load(textures); }); };
  folder.write("cut.png", encode_png({12, 7, red}).substr(0, 40));
  paint("clear.png", {0, 0, 0, 0});
  EXPECT_THAT(error(R"("bark_albedo": "none.png")"), AllOf(HasSubstr("textures.bark_albedo"), HasSubstr("no file")));
  EXPECT_THAT(error(R"("leaf_normal": "cut.png")"), AllOf(HasSubstr("textures.leaf_normal"), HasSubstr("cut.png")));
  EXPECT_THAT(error(R"("card_albedo": "art/clear.png")"), HasSubstr("transparent"));
  EXPECT_THAT(error(R"("bark_albdo": "art/red.png")"), HasSubstr("bark_albedo"));
}

}  // namespace
}  // namespace forestlod
