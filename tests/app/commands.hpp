#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "core/base/files.hpp"
#include "core/base/system.hpp"
#include "core/experiment/frame_result.hpp"
#include "techniques/registry.hpp"
#include "tests/support/files.hpp"

namespace forestlod {

using testing::HasSubstr;
using testing::Not;
using Arguments = std::vector<std::string>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

class Commands : public testing::Test {
 protected:
  /// Runs `script` in the test's folder, with a cache of that name. There the executable is $FORESTLOD.
  Outcome shell(const std::string& script, const Arguments& arguments = {}, const std::string& cache = "cache") const {
    skip_without_drivers();
    Arguments command{
        "/bin/sh",
        "-c",
        R"(cd "$1" && export FORESTLOD_CACHE="$2" FORESTLOD="$3" && shift 3 && exec 2>stderr || exit; )" + script,
        "sh",
        folder.path().string(),
        cache,
        (this_executable().parent_path() / "forestlod").string()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    Outcome outcome;
    outcome.status = run_process(command, [&](std::string_view line) { outcome.out += line; }).status;
    outcome.err = text("stderr");
    return outcome;
  }

  Outcome forestlod(const Arguments& arguments, const std::string& cache = "cache") const {
    return shell(R"(exec "$FORESTLOD" "$@")", arguments, cache);
  }

  bool has_program(const std::string& name) const { return shell(R"(command -v "$1")", {name}).status == 0; }

  std::string text(const std::string& name) const { return read_file(folder.path() / name); }
  Json summary(const std::string& out) const { return Json::parse(text(out + "/summary.json")); }

  Outcome compare_full(const std::string& input, const std::string& frames) const {
    return forestlod({"compare", input, "--technique", "full", "--size", "64x48", "--frames", frames, "--repeats", "1",
                      "--out", "a"});
  }

  static void expect_every_measure(const Json& runs) {
    std::set<std::string> techniques;
    for (const Json& run : runs) {
      techniques.insert(run["technique"].get<std::string>());
      ASSERT_EQ(run["status"], "ok") << run["reason"];
      EXPECT_EQ(run["raster"], run["settings"].value("raster", "vertex"));
      EXPECT_GT(run["gpu_bytes"], 0);
      EXPECT_TRUE(run["build_s"].is_number());
      for (const NamedMeasure& measure : all_measures) {
        if (measure.key.starts_with("shadow_") || measure.key.starts_with("step_")) {
          EXPECT_TRUE(run.at(measure.key).is_null());
          continue;
        }
        for (const char* statistic : {"mean", "median", "min", "max", "p95"}) {
          EXPECT_TRUE(run.at(measure.key).at(statistic).is_number()) << run["technique"] << measure.key;
        }
      }
    }
    EXPECT_EQ(techniques.size(), for_any_tree(built_in_techniques()).size());
  }

  TempFolder folder;
};

}  // namespace forestlod
