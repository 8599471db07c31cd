#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/scene/stems/heights.hpp"
#include "tests/scene/fixtures.hpp"

namespace forestlod {
namespace {

using testing::Contains;

std::string table_error(std::string_view text, const StemOptions& options = {}) {
  return input_error_of([&] { parse_stem_map(text, "a.csv", options); });
}

TEST(StemTable, EveryWayOfSavingGivesTheSame) {
  for (const char* text : {
           "x,y,species,height\n1.5,2000.25,oak,12\n30,4,ash,7.5\n",
           "\xEF\xBB\xBFX,Y,Species,Height\r\n1.5,2000.25,OAK,12\r\n\r\n,,,\r\n30,4,Ash,7.5",
           "sep=;\nx;y;Art;Höhe [m]\n1,5;2.000,25;oak;12\n30;4;ash;7,5\n",
           "Map with x and y in metres,,,\nBy a 60\" tape\n\nx,y,sp,ht\n1.5,2000.25,oak,12\n30,4,ash,7.5\n",
           "x y of 2 trees in 2019\nx\ty\tsp\tTree height (cm)\n1.5\t2000.25\toak\t1200\n30\t4\tash\t750\n",
           "\"\",\"x\",\"y\",\"sp\",\"h\"\n\"1\",1.5,2000.25,\"oak\",12\n\"2\",30,4,\"ash\",7.5\n",
           "\"x\" \"y\" \"sp\" \"h\"\n\"1\" 1.5 2000.25 \"oak\" 12\n\"2\" 30 4 \"ash\" 7.5\n",
           "X,x,y,sp,Height..m.\n1,1.5,2000.25,oak,12\n2,30,4,ash,7.5\n",
           "# x y sp h\n  1.5 \t 2000.25  oak 12  \n# moved\n30 4 ash 7.5\n",
           "Northing, Easting, SpeciesCode, H\nm, m, , dm\n\"2,000.25\", 1.5, oak, 120\n4, 30, ash, 75\n",
           "tag,POINT_X,POINT_Y,sp,h,lon,lat\n#1,1.5,2000.25,oak,12,7,46\n#2,30,4,ash,7.5,7,46\nTotal,31.5,2004.25\n",
           "x,y,sp,h,\r1.5,2000.25,oak,12,\rNA,NA,fir,3,\rx,y,sp,h,\r30,4,ash,7.5,\rSource: our survey\r",
       }) {
    SCOPED_TRACE(text);
    StemMap map;
    ASSERT_EQ(input_error_of([&] { map = parse_stem_map(text, "a.csv"); }), "no error");
    ASSERT_EQ(map.stems.size(), 2);
    EXPECT_EQ(map.stems[0].position_m, glm::dvec2(1.5, 2000.25));
    EXPECT_EQ(map.stems[1].position_m, glm::dvec2(30, 4));
    EXPECT_FLOAT_EQ(map.stems[0].height_m, 12);
    EXPECT_FLOAT_EQ(map.stems[1].height_m, 7.5F);
    EXPECT_EQ(map.codes, (std::vector<std::string>{"oak", "ash"}));
  }
}

TEST(StemTable, NamesGiveOnlyTheUnitsThatTheyMean) {
  for (const char* text :
       {"x_in_plot,y_in_plot,Height in 2018\n40,0,20\n", "x_km,y_km,HÖHE\n0.04,0,20\n", "x;y;H\xF6he\n40;0;20\n",
        "x,y,HTm\n40,0,20\n", "x,y,height\n,,ft\n40,0,65.6168\n", "x\ty\th\n1\t40\t0\t20\n2\t9\t0\t1\n3\t0\t5\t1\n"}) {
    const SurveyedTree stem = parse_stem_map(text, "").stems.at(0);
    EXPECT_NEAR(stem.position_m.x, 40, 1e-9) << text;
    EXPECT_NEAR(stem.height_m, 20, 1e-3) << text;
  }
  for (const char* name : {"dbh_1.3m", "DBHcm", "diam", "DBH in 2018"})
    EXPECT_NEAR(parse_stem_map(fmt::format("x,y,{}\n0,0,40\n", name), "").stems[0].height_m, 25.69, 0.01) << name;
}

TEST(StemTable, NoRowOrColumnIsMisreadInSilence) {
  EXPECT_THAT(table_error("x,y,note\n1,2,\"\n3,4,\"\n"), HasSubstr("line 2: a quote opens here"));
  EXPECT_EQ(table_error("x,y,note\n1,2,\"forked,\nleaning\"\n"), "no error");
  EXPECT_THAT(table_error("x\ty\th\n100\t200\t10\t1\n140\t240\t20\t2\n"), HasSubstr("name every column"));
  EXPECT_THAT(table_error("x,y\n747100,4308200\n0,0\n747105,4308207\n"), HasSubstr("line 3: this tree is 4372 km"));
  const StemMap map = parse_stem_map("id,x,y,Z\na,1,2\nb,1,2\nc,-9999,5\nA Total,2,4\nMin,1,2\nSD,0,0\nd,9,9\n", "");
  EXPECT_EQ(map.stems.size(), 3);
  EXPECT_THAT(map.notes, Contains(HasSubstr("1 trees stand on the very spot")));
  EXPECT_THAT(map.notes, Contains(HasSubstr("no height or diameter was found among id, x, y, Z")));
}

TEST(StemTable, WhatIsAmbiguousNamesTheKey) {
  EXPECT_THAT(table_error("lx,ly,gx,gy\n1,2,3,4\n"), HasSubstr(R"((lx and ly; gx and gy); choose in the scene)"));
  EXPECT_THAT(table_error("lon,lat\n7,46\n9,47\n"), HasSubstr(R"("units": {"position": "degrees"})"));
  EXPECT_THAT(table_error("x,y\n-78.1465,38.8924\n-78.1447,38.8936\n"), HasSubstr("look like degrees"));
  EXPECT_THAT(table_error("x;y\n1.234;5.678\n"), HasSubstr(R"(line 2: the mark in 1.234 could part decimals)"));
  EXPECT_EQ(parse_stem_map("x;y\n1.234;5.678\n", "", {.decimal_mark = ','}).stems[0].position_m.x, 1234);
  EXPECT_THAT(table_error("x,y,dbh,diameter\n1,2,3,4\n"), HasSubstr(R"("columns": {"diameter": "dbh"})"));
  EXPECT_THAT(table_error("x,y,dbh\n1,2,0.3\n5,6,0.5\n"), HasSubstr(R"(m or cm; say which)"));
  EXPECT_THAT(table_error("x,y,dbh\n1,2,120\n5,6,200\n"), HasSubstr(R"(cm or mm; say which)"));
  EXPECT_THAT(table_error("x,y,h\n1,2,430\n"), HasSubstr(R"("columns": {"height": null})"));
}

TEST(StemTable, ABadTableNamesItsLine) {
  EXPECT_THAT(table_error("x,y\n1,2\n\n3,four\n"), HasSubstr(R"(a.csv: line 4: y is "four")"));
  EXPECT_THAT(table_error("x,y\n1,5,2\n"), HasSubstr("line 2: 3 values under a header of 2"));
  EXPECT_THAT(table_error("x y h\n1 2 3\n4 5\n"), HasSubstr("line 3: 2 values under a header of 3"));
  EXPECT_THAT(table_error("x;y\n1.5;2\n3,5;4\n"), HasSubstr("line 3: x is 3,5, but the file's decimal mark"));
  EXPECT_THAT(table_error("1,2\n3,4\n"), HasSubstr("add a header row"));
  EXPECT_THAT(table_error("Plot 7\na,b\n3,4\n"), HasSubstr("line 2: no header names the coordinates; among a, b"));
  EXPECT_THAT(table_error("gx,gy\n3,4\n", {.x = "gx", .y = "gyy"}), HasSubstr(R"(did you mean "gy"?)"));
  EXPECT_THAT(table_error("x,y\n"), HasSubstr("no row under the header"));
  EXPECT_THAT(table_error("\n"), HasSubstr("it is empty"));
  EXPECT_THAT(table_error({"\xFF\xFEx\0,\0y\0", 8}), HasSubstr("not UTF-8"));
  EXPECT_THAT(table_error(std::string(20'000, ',') + "x"), HasSubstr("limit of 16384 columns"));
}

TEST(StemTable, RowsThatAreLeftOutAreCounted) {
  const StemMap map = parse_stem_map("x,y\n1,2\nNA,3\n-9999,-9999\n5,6\nMean,4\n", "a.csv");
  EXPECT_EQ(map.stems.size(), 2);
  EXPECT_THAT(map.notes, Contains("left out 2 rows with no position: line 3, 4"));
  EXPECT_THAT(map.notes, Contains("left out 1 row of comments, totals or headers: line 6"));
}

RC_GTEST_PROP(StemTable, UtmCoordinatesKeepEveryMillimetre, (uint32_t east, uint32_t north)) {
  const glm::dvec2 millimetres(east + 1e8, north + 4e9);
  const auto written = [](double mm) {
    return fmt::format("{:.0f},{:03.0f}", std::floor(mm / 1000), std::fmod(mm, 1000));
  };
  const StemMap map = parse_stem_map("E;N\n" + written(millimetres.x) + ";" + written(millimetres.y), "a.csv");
  RC_ASSERT(map.stems.at(0).position_m == millimetres / 1000.0);
}

TEST(StemTable, DegreesAreProjectedOnRequest) {
  // At 45 degrees on WGS 84, a degree is 78,847 m to the east and 111,132 m to the north.
  const StemMap map = parse_stem_map("lat,lon\n44.995,7\n45.005,7.01\n", "", {.position_unit = Unit::degrees});
  const glm::dvec2 apart_m = map.stems[1].position_m - map.stems[0].position_m;
  EXPECT_NEAR(apart_m.x, 788.47, 0.02);
  EXPECT_NEAR(apart_m.y, 1111.32, 0.02);
}

TEST(StemHeights, ComeFromTheDiameterInAnyUnit) {
  // 1.3 + (40 / (1.5 + 0.165 * 40))^2
  for (const char* text : {"x,y,dbh\n0,0,40\n", "x,y,dbh\n0,0,400\n", "x,y,DBH (m)\n0,0,0.4\n",
                           "x,y,h,d_in\n0,0,NA,15.748\n", "x,y,dbh2008,dbh2018,dbh2013\n0,0,30,0,40\n"}) {
    EXPECT_NEAR(parse_stem_map(text, "").stems.at(0).height_m, 25.69, 0.01) << text;
  }
  EXPECT_EQ(parse_stem_map("x,y,dbh\n0,0,40\n", "", {.diameter = ""}).stems.at(0).height_m, 0);
}

TEST(StemHeights, FollowThePlotsOwnCurve) {
  const auto height_m = [](double diameter) { return 1.3 + std::pow(diameter / (8 + 0.3 * diameter), 2); };
  std::string text = "x,y,d,h\n0,0,255,\n1,0,,\n";
  for (int tree = 1; tree <= 12; ++tree) text += fmt::format("{},5,{},{}\n", tree, 30 * tree, height_m(30 * tree));
  const StemMap map = parse_stem_map(text, "");
  EXPECT_NEAR(map.stems[0].height_m, height_m(255), 1e-3);
  EXPECT_NEAR(map.stems[1].height_m, height_m(210), 1e-3) << "the median";
  EXPECT_NEAR(parse_stem_map(text + "2,0,2000,\n", "", {.diameter_unit = Unit::mm}).stems.back().height_m, 34.9, 0.1);
}

}  // namespace
}  // namespace forestlod
