#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

using testing::HasSubstr;

Species aspen_with(std::string_view key, std::string_view value) {
  Species species = load_preset("aspen");
  set_species_value(species, key, JsonNode::from_argument(value, "--set"));
  return species;
}

Skeleton grown(std::string_view key, std::string_view value) { return grow_skeleton(aspen_with(key, value), 1); }

glm::vec3 leaf_extent_m(const Skeleton& tree) {
  Box box;
  for (const LeafSite& leaf : tree.leaves) box.add(leaf.position);
  return {box.size().x, box.high.y, box.size().z};
}

/// The mean upward part of the last level's headings at their tips.
float tip_rise(const Skeleton& tree) {
  float sum = 0;
  for (const Stem& stem : tree.stems) {
    if (stem.level == tree.stems.back().level) sum += (stem.points.back().frame * glm::vec3(0, 0, 1)).y;
  }
  return sum / static_cast<float>(tree.stems_per_level().back());
}

TEST(Controls, EachDoesWhatItsNameSays) {
  const Skeleton plain = grow_skeleton(load_preset("aspen"), 1);
  EXPECT_NEAR(leaf_extent_m(grown("height", "30")).y, 30, 4);
  EXPECT_NEAR(leaf_extent_m(grown("spread", "2")).x / leaf_extent_m(plain).x, 2, 0.3);
  EXPECT_NEAR(double(grown("density", "2").leaves.size()) / double(plain.leaves.size()), 2, 0.2);
  EXPECT_FLOAT_EQ(grown("leaf_size", "3").leaves[0].length_m, 3 * plain.leaves[0].length_m);
  EXPECT_LT(tip_rise(grown("droop", "1")), -0.6);
  EXPECT_GT(tip_rise(grown("droop", "-1")), 0.8);

  const auto top = [](const Skeleton& tree) { return glm::normalize(tree.stems[0].points.back().position); };
  EXPECT_NEAR(top(grown("gnarl", "0")).y, 1, 1e-6);
  EXPECT_LT(top(grown("gnarl", "4")).y, top(plain).y);
  const Skeleton leaning = grown("lean", "30");
  EXPECT_NEAR(glm::degrees(std::acos(top(leaning).y)), 30, 4);
  EXPECT_EQ(leaning.stems_per_level().at(1), plain.stems_per_level().at(1));
}

TEST(Controls, AFileKeepsThemAndTheyCountTowardsTheLimits) {
  const Species species = species_from(R"({"preset": "aspen", "controls": {"height": 22, "gnarl": 1.4}})");
  const Species copy = species_from(json_text(species_to_json(species)));
  EXPECT_EQ(copy.controls.height, 22);
  EXPECT_EQ(stems_digest(grow_skeleton(copy, 1)), stems_digest(grow_skeleton(species, 1)));

  Species full = species_from(R"({"recipe": ["a", "b", "c"], "ops": {"a": {"kind": "trunk"},
      "b": {"kind": "level", "count": 300}, "c": {"kind": "leaves", "count": 10000}}})");
  set_species_value(full, "density", JsonNode(2, "--set"));
  EXPECT_THAT(input_error_of([&] { check_growth_limits(full, JsonNode(2, "--set")); }),
              HasSubstr("--set: the recipe could grow"));
}

TEST(Controls, EveryPresetKeepsItsCoverAtEitherEndOfTheHeights) {
  const auto cover = [](const Species& species, float size_m) {
    double squared_lengths = 0;
    for (const LeafSite& leaf : grow_skeleton(species, 1).leaves)
      squared_lengths += std::pow(leaf.length_m / size_m, 2);
    return squared_lengths;
  };
  for (const std::string_view name : preset_names()) {
    Species species = load_preset(name);
    const double own = cover(species, species.crown.size_m);
    for (const float height_m : {1.0F, 60.0F}) {
      species.controls.height = height_m;
      EXPECT_EQ(input_error_of([&] { check_growth_limits(species, JsonNode(0, "height")); }), "no error") << name;
      EXPECT_NEAR(cover(species, height_m) / own, 1, 0.4) << name << " at " << height_m;
    }
  }
}

TEST(Controls, DroopingBranchesStayOutOfTheGround) {
  Species spruce = load_preset("spruce");
  spruce.controls.droop = 2;
  EXPECT_TRUE(std::ranges::all_of(grow_skeleton(spruce, 1).leaves,
                                  [](const LeafSite& leaf) { return leaf.position.y > -0.05F; }));
}

TEST(Controls, AnyValueIsSetByItsDottedName) {
  EXPECT_EQ(species_to_json(aspen_with("ops.limbs.length", "0.5"))["ops"]["limbs"]["length"], 0.5);
  EXPECT_EQ(aspen_with("leaf.style", "lobed").leaf.style, LeafStyle::lobed);
  const auto error_of = [](const char* key, const char* value) {
    return input_error_of([&] { aspen_with(key, value); });
  };
  EXPECT_THAT(error_of("hieght", "5"), HasSubstr(R"(did you mean "height"?)"));
  EXPECT_THAT(error_of("ops.limb.length", "1"), HasSubstr(R"(did you mean "ops.limbs"?)"));
  EXPECT_THAT(error_of("height", "0"), HasSubstr("from 1 to 60"));
}

}  // namespace
}  // namespace forestlod
