// A full disk or a kill leaves no half-written file. A limit on the size of files gives both, in the middle of a write:
// its signal kills the writer, or if that is ignored the write fails.

#include <fmt/format.h>

#include "core/base/drafts.hpp"
#include "tests/app/commands.hpp"

namespace forestlod {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

enum class Stop { full_disk, kill };

class Interrupted : public Commands {
 protected:
  /// No file may pass `blocks` of 512 bytes.
  Outcome stopped(Stop stop, int blocks, const std::string& command) const {
    return shell(fmt::format(R"({} ulimit -c 0; ulimit -f {}; MESA_SHADER_CACHE_DISABLE=true exec "$FORESTLOD" {})",
                             stop == Stop::full_disk ? "trap '' XFSZ;" : "", blocks, command));
  }

  Outcome whole(const std::string& command) const { return shell(R"("$FORESTLOD" )" + command); }

  /// Hidden ones too.
  Files files_in(const std::string& name) const {
    Files files;
    std::error_code missing;
    for (const auto& file : fs::recursive_directory_iterator(folder.path() / name, missing)) {
      if (file.is_regular_file()) files[relative(file, folder.path() / name).string()] = read_file(file);
    }
    return files;
  }

  /// `command` has written `place`. Stopped in its largest file, it must leave that as it was.
  void expect_old_files_kept(const std::string& command, const std::string& place) const {
    const Files before = files_in(place);
    ASSERT_FALSE(before.empty()) << command;
    for (const Stop stop : {Stop::full_disk, Stop::kill}) {
      const Outcome outcome = stopped(stop, 1, command);
      EXPECT_NE(outcome.status, 0) << command;
      if (stop == Stop::full_disk) {
        EXPECT_THAT(outcome.err, HasSubstr("cannot be written")) << command;
      }
      EXPECT_TRUE(files_in(place) == before) << command;
    }
  }

  /// `command` lacks the folder that it writes. Stopped in its largest file, it must show none, and then run again.
  void expect_all_or_nothing(const std::string& command) const {
    ASSERT_EQ(whole(command + "whole").status, 0) << text("stderr");
    const Files all = files_in("whole");
    size_t largest = 0;
    for (const auto& [name, bytes] : all) largest = std::max(largest, bytes.size());
    const int blocks = static_cast<int>((largest - 1) / 512);
    EXPECT_THAT(stopped(Stop::full_disk, blocks, command + "in/cut").err, HasSubstr("cannot be written"));
    EXPECT_TRUE(is_empty(folder.path() / "in"));
    EXPECT_NE(stopped(Stop::kill, blocks, command + "in/cut").status, 0);
    EXPECT_FALSE(exists(folder.path() / "in/cut"));
    ASSERT_EQ(whole(command + "in/cut").status, 0) << text("stderr");
    EXPECT_TRUE(files_in("in/cut") == all);
    EXPECT_EQ(files_in("in").size(), all.size());
  }
};

TEST_F(Interrupted, AGrownTreeReplacesTheOldOneWholeOrNotAtAll) {
  folder.write("trees/bush.glb", "the old one");
  expect_old_files_kept("grow bush -o trees/bush.glb", "trees");
}

TEST_F(Interrupted, ACacheEntryIsWholeOrAbsent) {
  for (const Stop stop : {Stop::full_disk, Stop::kill}) {
    EXPECT_NE(stopped(stop, 8, "inspect bush").status, 0);
    EXPECT_TRUE(is_empty(folder.path() / "cache/prototypes"));
  }
}

TEST_F(Interrupted, StandardOutputOnAFullDiskIsAFailure) {
  const Outcome outcome = whole("cache --json >/dev/full");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
}

TEST_F(Interrupted, FilesThatMustAgreeAreReplacedTogether) {
  const fs::path first = folder.write("pair/first", "old");
  EXPECT_THROW(write_files({{first, "new"}, {first / "not a folder", "new"}}), std::runtime_error);
  EXPECT_EQ(files_in("pair"), (Files{{"first", "old"}}));
}

TEST_F(Interrupted, AnEmptyFolderIsFilledByOneWriterAndLosesWhatAKillLeft) {
  folder.write("out/.forestlod-draft/left", "by a kill");
  {
    FolderDraft draft(folder.path() / "out/", "-o");
    EXPECT_THAT(input_error_of([&] { FolderDraft(folder.path() / "out", "-o"); }), HasSubstr("another forestlod"));
    draft.write("a/b", "1");
    EXPECT_FALSE(exists(folder.path() / "out/a"));
    draft.finish();
  }
  EXPECT_EQ(files_in("out"), (Files{{"a/b", "1"}}));
}

using SlowInterrupted = Interrupted;

TEST_F(SlowInterrupted, ABakeIsWholeOrAbsent) { expect_all_or_nothing("bake bush --technique cells_impostors -o "); }

TEST_F(SlowInterrupted, ASequenceIsWholeOrAbsent) {
  expect_all_or_nothing("render bush --technique reference --sequence --frames 3 --size 160x120 -o ");
}

TEST_F(SlowInterrupted, PicturesFiguresAndReportsKeepTheirOldFiles) {
  ASSERT_EQ(compare_full("bush", "2").status, 0);
  for (const auto& [command, place] : Files{{"render bush --technique reference --size 96x96 -o r/r.png", "r"},
                                            {"figure a -o f/f.pdf", "f"},
                                            {"report a", "a"}}) {
    ASSERT_EQ(whole(command).status, 0) << text("stderr");
    expect_old_files_kept(command, place);
  }
}

TEST_F(SlowInterrupted, ARebuildDuringAnExperimentDoesNotReachItsWorkers) {
  const Outcome outcome = shell(R"(cp "$FORESTLOD"_thinning runner
      ./runner compare bush --technique thinning --size 32x24 --frames 1 --repeats 2 --out a 2>log &
      until [ -s log ]; do sleep 0.01; done; rm runner; cp /bin/false runner; wait $!)");
  EXPECT_EQ(outcome.status, 0) << text("log");
}

TEST_F(SlowInterrupted, AMergeThatCannotGrowStaysReadable) {
  const std::string compare =
      "compare bush --technique full --technique stochastic_pruning --size 32x24 --frames 1 --repeats 1";
  for (const char* shard : {"1", "2"})
    ASSERT_EQ(whole(fmt::format("{0} --shard {1}/2 --out s{1}", compare, shard)).status, 0);
  ASSERT_EQ(whole("report s1 --out merged").status, 0);
  const int blocks = static_cast<int>(text("merged/summary.json").size() / 512);
  EXPECT_THAT(stopped(Stop::full_disk, blocks, "report s2 --out merged").err,
              HasSubstr("summary.json: cannot be written"));
  ASSERT_EQ(whole("report s2 --out merged").status, 0) << text("stderr");
  EXPECT_EQ(summary("merged")["runs"].size(), 2);
}

TEST_F(SlowInterrupted, AnExperimentOnAFullDiskContinuesOnceThereIsRoom) {
  const std::string compare = "compare bush --technique cells_impostors --size 64x48 --frames 2 --repeats 1 --out ";
  int blocks = 1;
  for (; stopped(Stop::full_disk, blocks, compare + "cut").status != 0; blocks *= 4) ASSERT_LT(blocks, 1 << 20);
  EXPECT_GT(blocks, 64);
  ASSERT_EQ(shell(R"("$FORESTLOD" )" + compare + "whole", {}, "its own cache").status, 0);
  EXPECT_EQ(summary("cut")["runs"][0]["flip"], summary("whole")["runs"][0]["flip"]);
  EXPECT_TRUE(files_in("cut/images") == files_in("whole/images"));
}

}  // namespace
}  // namespace forestlod
