// Arbaro is an independent implementation of the same paper. Its counts check this one's reading of the formulas.

#include <fmt/format.h>

#include <sstream>

#include "core/base/files.hpp"
#include "tests/support/files.hpp"
#include "tests/tree/species_fixtures.hpp"

namespace forestlod {
namespace {

/// Only the parameters on which the counts of an unpruned tree depend.
Species counted_part_of(std::string xml) {
  std::ranges::replace(xml, '"', '\'');
  const auto value = [&](const std::string& name) {
    const size_t at = xml.find("value=", xml.find(fmt::format("name='{}'", name)));
    return std::stof(xml.substr(at + std::string_view("value='").size(), 16));
  };
  const auto form = [&](const std::string& level) {
    return StemForm{.length = value(level + "Length"),
                    .segments = static_cast<int>(value(level + "CurveRes")),
                    .splits_per_segment = value(level + "SegSplits")};
  };
  TrunkOp trunk{.form = form("0")};
  trunk.form.base_splits = static_cast<int>(value("0BaseSplits"));
  Species species{
      .crown = {.base_share = value("BaseSize"), .shape = static_cast<Shape>(static_cast<int>(value("Shape")))},
      .recipe = {{"trunk", trunk}}};
  for (int level = 1; level < static_cast<int>(value("Levels")); ++level) {
    const std::string name = std::to_string(level);
    species.recipe.push_back({name, LevelOp{{.count = static_cast<int>(value(name + "Branches"))}, form(name)}});
  }
  species.recipe.push_back({"leaves", LeavesOp{{.count = static_cast<int>(value("Leaves"))}}});
  return species;
}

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

TEST(ArbaroCounts, StemsAndLeavesAreWithinATenth) {
  SKIP_WITHOUT_SAMPLES();
  for (const std::string name : {"quaking_aspen", "black_tupelo", "ca_black_oak"}) {
    const Species species = counted_part_of(read_file(sample_file("species/" + name + ".xml")));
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

}  // namespace
}  // namespace forestlod
