#include <gmock/gmock.h>

#include "tests/support/files.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string error_of(std::string_view text) {
  return input_error_of([&] { species_from(text); });
}

TEST(Species, EveryPresetLoadsUnderItsOwnNameAndReadsBack) {
  EXPECT_THAT(preset_names(), testing::IsSupersetOf({"aspen", "oak", "pine"}));
  for (const std::string_view name : preset_names()) {
    const Species preset = load_preset(name);
    EXPECT_EQ(preset.name, name);
    const Species copy = species_from(json_text(species_to_json(preset)));
    EXPECT_EQ(species_to_json(copy), species_to_json(preset));
    EXPECT_EQ(stems_digest(grow_skeleton(copy, 1)), stems_digest(grow_skeleton(preset, 1)));
  }
  EXPECT_EQ(input_error_of([] { load_preset("oka"); }), R"(unknown species "oka"; did you mean "oak"?)");
}

TEST(Species, OverridesChangeOnlyWhatTheyName) {
  Json expected = species_to_json(load_preset("oak"));
  expected["crown"]["size_m"] = 22;
  expected["ops"]["twigs"]["count"] = 3;
  const char* text = R"({"preset": "oak", "crown": {"size_m": 22}, "ops": {"twigs": {"count": 3}}})";
  EXPECT_EQ(species_to_json(species_from(text)), expected);
}

TEST(Species, ARecipeCanDropAndAddOps) {
  const Species species = species_from(R"({"preset": "oak", "recipe": ["trunk", "shoots"],
                                           "ops": {"shoots": {"kind": "level", "count": 7}}})");
  const Skeleton skeleton = grow_skeleton(species, 1);
  EXPECT_EQ(skeleton.stems_per_level().at(1), 7);
  EXPECT_TRUE(skeleton.leaves.empty());
}

TEST(Species, ErrorsNameThePlaceAndWhatWouldWork) {
  EXPECT_EQ(error_of(R"({"preset": "oak", "ops": {"twigs": {"cuont": 3}}})"),
            R"(tree.json: ops.twigs: unknown key "cuont"; did you mean "count"?)");
  EXPECT_THAT(error_of(R"({"preset": "oak", "ops": {"twig": {}}})"), HasSubstr(R"(did you mean "twigs"?)"));
  EXPECT_THAT(error_of(R"({"preset": "oka"})"), AllOf(HasSubstr("tree.json: preset"), HasSubstr("\"oak\"")));
  EXPECT_THAT(error_of(R"({"preset": "oak", "crown": {"size_m": 0}})"), HasSubstr("crown.size_m: expected a number"));
  EXPECT_THAT(error_of(R"({"preset": "oak", "recipe": ["limbs"]})"), HasSubstr("must start with"));
  EXPECT_THAT(error_of(R"({"preset": "oak", "recipe": ["trunk", "limbs", "limbs"]})"), HasSubstr("recipe[2]"));
  EXPECT_THAT(error_of(R"({"preset": "oak", "ops": {"extra": {"kind": "level"}}})"), HasSubstr("never run"));
  EXPECT_THAT(error_of(R"({"format": 2, "roots": 1})"), HasSubstr("later release"));
  EXPECT_THAT(error_of("{}"), HasSubstr(R"(the key "ops" is needed)"));
}

TEST(Species, OneThatWouldPassALimitIsRefusedOnLoading) {
  const auto with_op = [](const std::string& op) { return error_of(R"({"preset": "oak", "ops": {)" + op + "}}"); };
  EXPECT_THAT(with_op(R"("twigs": {"count": 10000})"), HasSubstr("stems, over the limit of 500000"));
  EXPECT_THAT(with_op(R"("trunk": {"segments": 64, "splits_per_segment": 4})"), HasSubstr("stems, over the limit"));
  EXPECT_THAT(with_op(R"("twigs": {"count": 60, "segments": 64})"), HasSubstr("segments, over the limit"));
  EXPECT_THAT(with_op(R"("leaves": {"count": 10000})"), HasSubstr("leaves, over the limit of 4000000"));
  EXPECT_THAT(with_op(R"("trunk": {"length": 4}, "limbs": {"length": 4, "length_var": 4}, "branches": {"length": 4})"),
              HasSubstr("metres in one stem"));
}

TEST(Species, NoSeedGrowsMoreThanTheBound) {
  EXPECT_TRUE(rc::check([](uint64_t seed) {
    const Species species = wild_species(seed);
    const GrowthBound bound = growth_bound(species.crown, species.recipe);
    const Skeleton skeleton = grow_skeleton(species, seed);
    double segments = 0;
    for (const Stem& stem : skeleton.stems) {
      segments += static_cast<double>(stem.points.size() - 1);
      RC_ASSERT(stem.length_m <= 1.001 * bound.longest_stem_m);
    }
    RC_ASSERT(segments <= bound.segments);
    RC_ASSERT(static_cast<double>(skeleton.stems.size()) <= bound.stems);
    RC_ASSERT(static_cast<double>(skeleton.leaves.size()) <= bound.leaves);
  }));
}

}  // namespace
}  // namespace forestlod
