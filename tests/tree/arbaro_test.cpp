// Arbaro is an independent implementation of the same paper. Its counts check this one's reading of the formulas.

#include "core/tree/species/arbaro.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <sstream>

#include "core/base/files.hpp"
#include "core/scene/scene_spec.hpp"
#include "tests/support/files.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The stems of four levels, then the leaves, each summed over five seeds.
using Counts = std::array<double, 5>;

Counts arbaro_counts(const std::string& name) {
  Counts sums{};
  std::istringstream table(read_file(sample_file("species/arbaro_reference_counts.csv")));
  for (std::string line; std::getline(table, line);) {
    if (!line.starts_with(name)) continue;
    const Json row = Json::parse("[" + line.substr(name.size() + 1) + "]");
    for (size_t level = 0; level < 4; ++level) sums[level] += row[2 + level].get<double>();
    sums[4] += row[10].get<double>();
  }
  return sums;
}

std::string with_params(std::string_view params) {
  return fmt::format("<arbaro>\n<species name='test'>\n{}\n</species></arbaro>", params);
}

Species from_xml(std::string_view text) { return read_arbaro(TempFolder().write("tree.xml", text)); }

TEST(Arbaro, StemsAndLeavesAreWithinATenthOfItsOwn) {
  SKIP_WITHOUT_SAMPLES();
  for (const std::string name : {"quaking_aspen", "black_tupelo", "ca_black_oak", "weeping_willow"}) {
    const Species species = read_arbaro(sample_file("species/" + name + ".xml"));
    Counts sums{};
    for (uint64_t seed = 1; seed <= 5; ++seed) {
      const Skeleton skeleton = grow_skeleton(species, seed);
      for (const Stem& stem : skeleton.stems) ++sums[stem.level];
      sums[4] += static_cast<double>(skeleton.leaves.size());
    }
    const Counts expected = arbaro_counts(name);
    for (size_t part = 0; part < sums.size(); ++part) {
      EXPECT_NEAR(sums[part], expected[part], expected[part] / 10) << name << ", count " << part;
    }
  }
}

TEST(Arbaro, ItsPalmHasFrondsOnlyAtTheTop) {
  SKIP_WITHOUT_SAMPLES();
  const Skeleton palm = grow_skeleton(read_arbaro(sample_file("species/palm.xml")), 1);
  ASSERT_THAT(palm.stems_per_level(), ElementsAre(1, 33));
  for (const Stem& frond : std::span(palm.stems).subspan(1)) {
    EXPECT_GT(frond.parent_offset_m, 0.95 * palm.stems[0].length_m);
  }
  EXPECT_GT(palm.leaves.size(), 33 * 240);
}

TEST(Arbaro, AnyStyleOfFileGrows) {
  const Species species = from_xml(
      "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<arbaro><species name=\"a &amp; b\">\r\n"
      "<!-- <param name='Levels' value='9'/> -->\r\n"
      "<param value=\"2\" name=\"Levels\"/><param name='0Branches' value=' 3 '></param>\r\n"
      "<param name='1Branches' value='4.0'/><param name='Leaves' value='-5'/><param name='Ratio' value='.0001'/>\r\n"
      "<param name='LeafShape' value='disc'/></species></arbaro>\r\n");
  EXPECT_EQ(species.name, "a & b");
  const Skeleton tree = grow_skeleton(species, 1);
  EXPECT_THAT(tree.stems_per_level(), ElementsAre(3, 12));
  EXPECT_EQ(tree.leaves.size(), 60);
  EXPECT_EQ(stems_digest(grow_skeleton(species_from(json_text(species_to_json(species))), 1)), stems_digest(tree));
}

TEST(Arbaro, LongStemsGrowFromAMinuteOne) {
  const Species grass = from_xml(with_params(R"(<param name="Scale" value="0.5"/><param name="Shape" value="3"/>
      <param name="1Branches" value="1"/><param name="1Length" value="0.001"/><param name="2Length" value="25"/>)"));
  const Skeleton tuft = grow_skeleton(grass, 1);
  ASSERT_THAT(tuft.stems_per_level(), ElementsAre(1, 1, 10));
  EXPECT_GT(tuft.stems[2].length_m, 20 * tuft.stems[1].length_m);
}

TEST(Arbaro, IsAnInputAndASpeciesInFilmGrade) {
  const TempFolder folder;
  const auto xml = folder.write("tree.XML", with_params("<param name='Leaves' value='5'/>"));
  const auto scene =
      folder.write("s.json", R"({"trees": [{"species": "tree.XML"}, {"species": "tree.XML", "grade": "game"}]})");
  EXPECT_EQ(read_input(JsonNode(xml.string(), "INPUT")).trees.at(0).grade, Grade::film);
  const SceneSpec spec = read_input(JsonNode(scene.string(), "INPUT"));
  EXPECT_EQ(spec.trees.at(0).grade, Grade::film);
  EXPECT_EQ(spec.trees.at(1).grade, Grade::game);
}

TEST(Arbaro, ErrorsNameTheLineAndTheParameter) {
  const auto error_of = [](std::string_view text) { return input_error_of([&] { from_xml(text); }); };
  const auto error_with = [&](std::string_view name, std::string_view value) {
    return error_of(with_params(fmt::format("<param name='{}' value='{}'/>", name, value)));
  };
  EXPECT_THAT(error_of(""), HasSubstr("tree.xml: line 1: not valid XML"));
  EXPECT_THAT(error_of(with_params("<param name='Scale value='1'/>")), HasSubstr("line 3: not valid XML"));
  EXPECT_THAT(error_of("<html/>"), HasSubstr("not an Arbaro species"));
  EXPECT_THAT(error_of(with_params("<param name='Scale'/>")), HasSubstr("line 3: a <param> needs a name and a value"));
  EXPECT_THAT(error_with("Levles", "2"), HasSubstr(R"(line 3: unknown parameter "Levles"; did you mean "Levels"?)"));
  EXPECT_THAT(error_with("Scale", "12 m"), HasSubstr("line 3: Scale: expected a number from 0.05 to 150"));
  EXPECT_THAT(error_with("Scale", "nan"), HasSubstr("line 3: Scale: expected a number"));
  EXPECT_THAT(error_with("Shape", "9"), HasSubstr("line 3: Shape: expected a whole number from 0 to 8"));
  EXPECT_THAT(error_with("Levels", "9"), HasSubstr("stems, over the limit"));
}

}  // namespace
}  // namespace forestlod
