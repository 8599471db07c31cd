#include <nlohmann/json.hpp>

#include "core/base/csv.hpp"
#include "core/base/files.hpp"
#include "core/scene/load_scene.hpp"
#include "tests/scene/fixtures.hpp"

namespace forestlod {
namespace {

class StemScene : public testing::Test {
 protected:
  SceneSpec read(std::string_view scene) const {
    return read_input(JsonNode(folder.write("scene.json", scene).string(), "INPUT"));
  }
  static Scene load(const SceneSpec& spec) {
    return load_scene(spec, [](std::string_view /*note*/) {});
  }
  std::string error_of(std::string_view scene) const {
    return input_error_of([&] { load(read(scene)); });
  }
  /// A scene of bushes at the rows of `table`, with more `keys`.
  SceneSpec bushes_at(const std::filesystem::path& table, std::string_view keys = "") const {
    return read(fmt::format(R"({{"trees": [{{"species": "bush", "prototypes": 2, "positions": {}{}}}]}})",
                            json_text(table.string()), keys));
  }

  TempFolder folder;
  std::filesystem::path plot = folder.write("plot.csv",
                                            "x,y,sp,h\n500010,4000000,QURU,20\n500030,4000000,pist,8\n"
                                            "500020,4000040,qual,15\n500020,4000010,NA,3\n");
};

TEST_F(StemScene, IsCentredWithNorthAtMinusZAndItsOwnHeights) {
  const Scene scene = load(bushes_at(plot));
  std::map<std::pair<float, float>, float> heights_m;
  for (const Stand& stand : scene.stands) {
    for (const Tree& tree : stand.trees)
      heights_m[{tree.position.x, tree.position.z}] = tree.scale * stand.bounds.height_m();
  }
  ASSERT_EQ(heights_m.size(), 4);
  EXPECT_NEAR(heights_m.at({-10, 20}), 20, 1e-3);
  EXPECT_NEAR(heights_m.at({0, -20}), 15, 1e-3);
}

TEST_F(StemScene, CodesDealTheRowsAndSurviveBeingWrittenOut) {
  const SceneSpec spec = read(R"({"trees": [
    {"species": "oak", "positions": "plot.csv", "codes": ["quru", "QUAL", "quve"], "skip_codes": [""]},
    {"species": "pine", "positions": "./plot.csv", "units": {"height": "ft"}}]})");
  for (const SceneSpec& scene : {spec, read_input(JsonNode(scene_to_json(spec), "again"))}) {
    EXPECT_EQ(scene.trees[0].count, 2);
    ASSERT_EQ(scene.trees[1].count, 1);
    EXPECT_FLOAT_EQ(*scene.trees[0].planting.positions[0].own.height_m, 6.096F);
    EXPECT_THAT(scene.notes, testing::IsSupersetOf({R"(plot.csv: left out 1 trees for "skip_codes")",
                                                    R"(plot.csv: no row has the codes "quve")"}));
  }
}

TEST_F(StemScene, NoRowIsLostOrPlantedTwice) {
  const auto two = [&](std::string_view first, std::string_view second) {
    return error_of(fmt::format(R"({{"trees": [{{"species": "oak", "positions": "plot.csv"{}}},
                                               {{"species": "ash", "positions": "plot.csv"{}}}]}})",
                                first, second));
  };
  EXPECT_THAT(two(R"(, "codes": ["quru"])", R"(, "codes": ["qual"])"), HasSubstr(R"(no entry takes: "pist", "")"));
  EXPECT_THAT(two("", ""), HasSubstr(R"(trees[1]: an earlier entry takes all the other rows)"));
  EXPECT_THAT(two(R"(, "codes": ["quru"])", R"(, "codes": ["Quru"])"), HasSubstr("another entry's too"));
  EXPECT_THAT(two(R"(, "codes": ["qrru"])", ""), HasSubstr("trees[0]: it gets no row"));
  EXPECT_THAT(two(R"(, "codes": ["quru"], "decimal_mark": ".")", R"(, "decimal_mark": ",")"),
              HasSubstr("says otherwise"));
  EXPECT_THAT(error_of(R"({"trees": [{"species": "oak", "codes": ["a"]}]})"), HasSubstr("applies to a stem map"));
  folder.write("plot.xlsx", "PK");
  EXPECT_THAT(error_of(R"({"trees": [{"species": "oak", "positions": "plot.xlsx"}]})"), HasSubstr("save it as CSV"));
}

TEST_F(StemScene, ATableOfKnownNamesIsAnInput) {
  const auto input = [](const std::filesystem::path& file) { return read_input(JsonNode(file.string(), "INPUT")); };
  const SceneSpec spec = input(folder.write("a.csv", "x,y,species\n0,0,Quercus robur\n9,0,red oak\n0,9,Scots Pine\n"));
  ASSERT_EQ(spec.trees.size(), 2);
  EXPECT_EQ(std::get<Species>(spec.trees[0].source).name, "oak");
  EXPECT_EQ(spec.trees[0].count, 2);
  EXPECT_EQ(std::get<Species>(spec.trees[1].source).name, "pine");
  EXPECT_THAT(input_error_of([&] { input(plot); }), HasSubstr(R"(no preset is known for "quru", "pist")"));
}

TEST_F(StemScene, LinesUpWithAGridInTheSameCoordinates) {
  // It rises by 0.1 to the east and 0.5 to the north, and its south-west cell's centre is at 500005, 3999995.
  std::string grid = "ncols 4\nnrows 6\nxllcorner 500000\nyllcorner 3999990\ncellsize 10\n";
  for (int cell = 0; cell < 24; ++cell) grid += fmt::format("{} ", 100 + cell % 4 + 5 * (5 - cell / 4));
  folder.write("site.asc", grid);
  const Scene scene = load(read(R"({"terrain": {"heightmap": "site.asc"},
    "trees": [{"species": "bush", "prototypes": 1, "positions": "plot.csv", "codes": ["qual"], "skip_codes": ["quru", "pist", ""]}]})"));
  const glm::vec3 foot = trees_of(scene).at(0).position;
  EXPECT_EQ(seen_from_above(foot), glm::vec2(0, -20));
  EXPECT_NEAR(scene.terrain.height_at(seen_from_above(foot)), 0.1 * 15 + 0.5 * 45, 0.01);
  folder.write("far.csv", "x,y\n10,20\n");
  EXPECT_THAT(
      error_of(R"({"terrain": {"heightmap": "site.asc"}, "trees": [{"species": "bush", "positions": "far.csv"}]})"),
      HasSubstr("the tree at 10, 20 is off the heightmap, which has x from 500000.0 to 500040.0 and y from 3999990.0"));
}

TEST_F(StemScene, TheScbiPlotIsTheSameWhereverItsOriginIs) {
  SKIP_WITHOUT_SAMPLES();
  const std::filesystem::path file = sample_file("plots/scbi_list_cored_trees.csv");
  EXPECT_THAT(input_error_of([&] { bushes_at(file); }), HasSubstr("lx and ly; gx and gy; NAD83_X and NAD83_Y"));
  const std::string_view columns = R"(, "columns": {"x": "gx", "y": "gy"})";
  const Scene scene = load(bushes_at(file, columns));
  EXPECT_EQ(scene.tree_count(), 664);

  std::string moved;
  for (std::vector<std::string>& row : read_csv(read_file(file), "plot")) {
    for (const size_t axis : {20U, 21U})
      row[axis] = moved.empty() ? row[axis] : fmt::format("{:.6f}", std::stod(row[axis]) + 4e6);
    for (const size_t column : {6U, 7U, 8U, 20U, 21U}) moved += row[column] + (column == 21 ? "\n" : ",");
  }
  EXPECT_EQ(load(bushes_at(folder.write("moved.csv", moved), columns)).digest(), scene.digest());
}

TEST_F(StemScene, TheFinnishPlotHas126Saplings) {
  SKIP_WITHOUT_SAMPLES();
  const SceneSpec spec = bushes_at(sample_file("plots/finpines.txt"));
  EXPECT_EQ(load(spec).tree_count(), 126);
  EXPECT_EQ(spec.trees[0].planting.positions[3].own.height_m, 4.1F);
}

}  // namespace
}  // namespace forestlod
