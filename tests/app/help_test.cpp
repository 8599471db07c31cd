// --help, --version, and the command `cache`.

#include <sstream>

#include "tests/app/commands.hpp"

namespace forestlod {
namespace {

class Help : public Commands {
 protected:
  /// The lines under `heading`, up to an empty one.
  std::vector<std::string> section(const Arguments& arguments, const std::string& heading) const {
    const Outcome help = forestlod(arguments);
    EXPECT_EQ(help.status, 0);
    std::istringstream text(help.out.substr(std::min(help.out.find(heading), help.out.size())));
    std::vector<std::string> lines;
    std::string line;
    for (std::getline(text, line); std::getline(text, line) && !line.empty();) lines.push_back(line);
    return lines;
  }

  /// Each command's, by its name. The program's own have none.
  std::map<std::string, std::vector<std::string>> examples() const {
    std::map<std::string, std::vector<std::string>> all{{"", section({"--help"}, "EXAMPLES:")}};
    for (const std::string& line : section({"--help"}, "SUBCOMMANDS:")) {
      const std::string name = line.substr(2, line.find(' ', 2) - 2);
      if (!name.empty()) all[name] = section({name, "--help"}, "EXAMPLES:");
    }
    return all;
  }
};

TEST_F(Help, EveryCommandHasExamples) {
  const auto all = examples();
  EXPECT_GT(all.size(), 14);
  for (const auto& [name, lines] : all) {
    EXPECT_THAT(lines, Not(testing::IsEmpty())) << name;
    EXPECT_THAT(lines, testing::Each(testing::StartsWith("  forestlod " + name)));
  }
}

using SlowHelp = Help;

TEST_F(SlowHelp, EveryExampleIsAcceptedUpToItsFirstUseOfTheCacheOrOfAMissingFile) {
  folder.write("study.json", R"({"scenes": ["bush"]})");
  ASSERT_EQ(forestlod({"grow", "bush", "-o", "my_tree.glb"}).status, 0);
  for (const auto& [name, lines] : examples()) {
    for (const std::string& line : lines) {
      const Outcome outcome = shell(R"(PATH="${FORESTLOD%/*}:$PATH"; )" + line, {}, "study.json/no cache");
      if (outcome.status == 0) continue;
      const bool reads_results = name == "report" || name == "figure" || name == "diff";
      EXPECT_THAT(outcome.err, testing::ContainsRegex(reads_results ? "not a folder|No such file" : "FORESTLOD_CACHE"))
          << line;
    }
  }
}

TEST_F(Help, TheVersionIsANumberAndACommit) {
  EXPECT_THAT(forestlod({"--version"}).out,
              testing::MatchesRegex("forestlod [0-9]+\\.[0-9]+\\.[0-9]+ \\(([0-9a-f]{12}(-dirty)?|unknown)\\)\n"));
}

TEST_F(Help, WithNoDriverTheErrorSaysHowToGetOne) {
  const Outcome outcome = shell(R"(VK_DRIVER_FILES=none __EGL_VENDOR_LIBRARY_DIRS=none "$FORESTLOD" compare bush)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("mesa-"));
}

using CacheCommand = Commands;

TEST_F(CacheCommand, ShowsAndClearsWhatOtherCommandsStored) {
  const auto shown = [&] { return Json::parse(forestlod({"cache", "--json"}).out); };
  EXPECT_EQ(shown()["entries"], 0);
  EXPECT_FALSE(exists(folder.path() / "cache"));
  ASSERT_EQ(forestlod({"inspect", "bush"}).status, 0);
  const auto size =
      static_cast<double>(std::filesystem::directory_iterator(folder.path() / "cache/prototypes")->file_size());
  EXPECT_NEAR(shown()["kinds"]["prototypes"]["bytes"].get<double>(), size, 4096);
  EXPECT_THAT(forestlod({"cache"}).out, testing::AllOf(HasSubstr("10 GB"), HasSubstr("prototypes")));
  EXPECT_THAT(forestlod({"cache", "clean"}).err, HasSubstr(R"(did you mean "clear")"));
  EXPECT_THAT(forestlod({"cache", "clear"}).out, HasSubstr("Removed 1 "));
  EXPECT_TRUE(is_empty(folder.path() / "cache/prototypes"));

  const Outcome bad = shell(R"(FORESTLOD_CACHE_LIMIT_GB=lots "$FORESTLOD" inspect bush)");
  EXPECT_EQ(bad.status, 2);
  EXPECT_THAT(bad.err, HasSubstr("FORESTLOD_CACHE_LIMIT_GB"));
}

using SlowCacheCommand = Commands;

TEST_F(SlowCacheCommand, ACacheThatKeepsNothingChangesNoError) {
  const std::string compare =
      R"("$FORESTLOD" compare bush --technique cells_impostors --size 64x48 --frames 2 --repeats 1 --out "$1")";
  ASSERT_EQ(shell("FORESTLOD_CACHE_LIMIT_GB=0 " + compare, {"a"}).status, 0);
  EXPECT_EQ(Json::parse(forestlod({"cache", "--json"}).out)["entries"], 0);
  EXPECT_THAT(shell(compare, {"a"}).err, HasSubstr("already measured"));
  ASSERT_EQ(shell(compare, {"b"}).status, 0);
  EXPECT_EQ(summary("a")["runs"][0]["flip"], summary("b")["runs"][0]["flip"]);
}

}  // namespace
}  // namespace forestlod
