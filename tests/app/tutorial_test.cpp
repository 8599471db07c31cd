// docs/tutorial.md, and the technique that it builds.

#include "tests/app/commands.hpp"

namespace forestlod {
namespace {

using Tutorial = Commands;

TEST_F(Tutorial, ItsCodeIsTheExamples) {
  const std::filesystem::path root = FORESTLOD_SOURCE_DIR;
  if (!exists(root / "docs")) GTEST_SKIP() << "the sources are not here";
  std::string sources;
  for (const auto& file : std::filesystem::recursive_directory_iterator(root / "examples/thinning")) {
    if (file.is_regular_file()) sources += read_file(file);
  }
  const std::string page = read_file(root / "docs/tutorial.md");
  int blocks = 0;
  for (const std::string fence : {"```cpp\n", "```cmake\n", "```glsl\n"}) {
    for (size_t at = 0; (at = page.find(fence, at)) != std::string::npos; ++blocks) {
      at += fence.size();
      EXPECT_THAT(sources, HasSubstr(page.substr(at, page.find("```", at) - at)));
    }
  }
  EXPECT_GT(blocks, 4);
}

TEST_F(Tutorial, ItsTechniqueIsMeasuredAndKeepsAQuarterOfTheLeavesAtEachLevel) {
  folder.write(
      "study.json",
      R"({"scenes": [{"leaves_only": true, "trees": [{"species": "aspen"}]}], "size": [96, 96], "frames": 1, "repeats": 1,
      "techniques": ["full", {"name": "thinning", "set": {"switch_px": 1000}, "sweep": {"enlarge": [true, false]}}]})");
  const Outcome outcome = shell(R"("$FORESTLOD"_thinning run study.json --out a --validate)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json runs = summary("a")["runs"];
  EXPECT_NEAR(runs[1]["triangles"]["mean"].get<double>() / runs[0]["triangles"]["mean"].get<double>(), 1.0 / 16, 0.01);
  EXPECT_GT(runs[1]["coverage"]["mean"], 0.8);
  EXPECT_LT(runs[2]["coverage"]["mean"], 0.5);
}

}  // namespace
}  // namespace forestlod
