// The commands, on users' own models.

#include "tests/tree/import/models.hpp"
#include "core/base/random.hpp"
#include "core/image/image_files.hpp"
#include "tests/app/commands.hpp"
#include "tests/image/paint.hpp"
#include "tests/support/authored_aspen.hpp"
#include "tests/support/sample_trees.hpp"

namespace forestlod {
namespace {

class ModelCommands : public Commands {
 protected:
  /// No two of its 200 cards are alike.
  std::string write_crumpled_tree() const {
    Random random(1);
    Triangles crown;
    for (uint64_t card = 0; card < 200; ++card) {
      Triangles leaf = leaf_card(random.between(-0.1F, 0.1F));
      const glm::vec2 bend{random.between(-2, 2), random.between(-1, 1)};
      for (Triangle& triangle : leaf) {
        for (Vertex& corner : triangle) corner.position.z += corner.position.y * (corner.position.x * bend.x + bend.y);
      }
      crown = std::move(crown) + scattered(leaf, 1, card);
    }
    write_png(folder.path() / "leaf.png", paint(32, 32, [](int x, int y) {
                return Rgba8(50, 130, 40, glm::length(glm::vec2(x, y) - 15.5F) < 15 ? 255 : 0);
              }));
    folder.write("bent.mtl", "newmtl bark\nKd 0.2 0.1 0.05\nnewmtl cards\nmap_Kd leaf.png\n");
    return folder.write("bent.obj",
                        "mtllib bent.mtl\n" + obj_part("bark", trunk(3.5F, 0.1F)) + obj_part("cards", crown));
  }

  /// The techniques that `compare` runs. Each must be ok.
  std::set<std::string> compared(const std::string& input) const {
    const Outcome outcome =
        forestlod({"compare", input, "--size", "96x64", "--frames", "2", "--repeats", "1", "--out", "a"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    std::set<std::string> techniques;
    const Json results = summary("a");
    for (const Json& run : results.at("runs")) {
      EXPECT_EQ(run["status"], "ok") << run["technique"] << run["reason"];
      techniques.insert(run["technique"].get<std::string>());
    }
    return techniques;
  }

  void expect_all_but_authored(const std::string& input) const {
    const std::set<std::string> techniques = compared(input);
    EXPECT_EQ(techniques.size(), built_in_techniques().size() - 1);
    EXPECT_FALSE(techniques.contains("authored"));
  }
};

TEST_F(ModelCommands, InspectSaysWhatIsLeavesAndThatTheyWillNotCompress) {
  const std::string file = write_crumpled_tree();
  EXPECT_THAT(forestlod({"inspect", file}).out,
              AllOf(HasSubstr(R"("bark" is wood: its name says wood)"),
                    HasSubstr(R"("cards" is leaves: 200 of its 200 pieces are taken for leaves: )"),
                    HasSubstr("do not repeat, and so will not compress")));
  const Json model = Json::parse(forestlod({"inspect", file, "--json"}).out).at("models").at(0);
  EXPECT_EQ(model["leaves_repeat"], false);
  EXPECT_EQ(model["materials"][1]["taken_for"], "leaves");
  EXPECT_EQ(model["materials"][1]["maps"], Json({"colour", "opacity"}));
}

TEST_F(ModelCommands, TheBirchIsTheSameInFbxAndObj) {
  SKIP_WITHOUT_SAMPLES();
  const auto facts = [&](const char* file) {
    return Json::parse(forestlod({"inspect", sample_file("trees/quaternius_birch") / file, "--json"}).out);
  };
  const Json fbx = facts("FBX/Birch_1.fbx");
  const Json obj = facts("OBJ/Birch_1.obj");
  EXPECT_EQ(fbx["triangles"], obj["triangles"]);
  EXPECT_EQ(fbx["leaves"], obj["leaves"]);
  EXPECT_NEAR(fbx["height_m"].get<double>(), obj["height_m"].get<double>(), 1e-3);
}

using SlowModelCommands = ModelCommands;

TEST_F(SlowModelCommands, EveryTechniqueDrawsCardsThatAreEachBentDifferently) {
  const std::string file = write_crumpled_tree();
  expect_all_but_authored(file);
  forestlod({"compare", file, "--technique", "authored", "--size", "96x64", "--frames", "1", "--out", "b"});
  EXPECT_EQ(summary("b")["runs"][0]["status"], "unsupported");
  EXPECT_THAT(summary("b")["runs"][0]["reason"], HasSubstr("bent has no LODs of its own"));
}

TEST_F(SlowModelCommands, ATreeWithItsOwnLodsRunsAuthoredToo) {
  EXPECT_EQ(compared(write_authored_aspen(folder)).size(), built_in_techniques().size());
}

class SlowSampleCommands : public ModelCommands, public testing::WithParamInterface<const char*> {};

TEST_P(SlowSampleCommands, EveryTechniqueIsOk) {
  SKIP_WITHOUT_SAMPLES();
  const std::filesystem::path file = sample_file("trees") / GetParam();
  Json tree{{"model", file}};
  const auto bind = [&](const char* material, const char* image) {
    tree["textures"][material]["colour"] = file.parent_path() / image;
  };
  if (file.stem() == "Birch_1") {
    bind("Birch_Bark", "../Textures/Birch_Bark.png");
    bind("Birch_Leaves", "../Textures/Birch_Leaves_Green.png");
  } else if (file.stem() == "oak_tree") {
    bind("Bark", "../materials/textures/bark_diffuse.png");
    bind("Branch_1", "../materials/textures/branch_diffuse.png");
  }
  expect_all_but_authored(folder.write("scene.json", Json{{"trees", {tree}}}.dump()));
}

INSTANTIATE_TEST_SUITE_P(Files, SlowSampleCommands, testing::ValuesIn(sample_trees));

}  // namespace
}  // namespace forestlod
