#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "benchmarks/benchmarks.hpp"
#include "core/base/system.hpp"

namespace forestlod {
namespace {

/// `command` and `setup` are shell text in which `forestlod` runs the executable.
void register_command(const std::string& name, const std::filesystem::path& scratch, const std::string& command,
                      const std::string& setup = "true") {
  const auto run = [scratch](const std::string& text) {
    const std::string script = R"(cd "$1" && PATH="$2:$PATH" && export FORESTLOD_CACHE=cache && exec 2>&1 && )" + text;
    const std::string bin = this_executable().parent_path().string();
    return run_process({"/bin/sh", "-c", script, "sh", scratch.string(), bin}, [](std::string_view /*line*/) {
           }).status == 0;
  };
  benchmark::RegisterBenchmark("command/" + name,
                               [=](benchmark::State& state) {
                                 while (state.KeepRunning()) {
                                   state.PauseTiming();
                                   remove_all(scratch);
                                   create_directories(scratch);
                                   const bool ready = run(setup);
                                   state.ResumeTiming();
                                   if (!ready || !run(command)) state.SkipWithError("it failed: " + command);
                                 }
                               })
      ->UseRealTime()
      ->Iterations(1);
}

}  // namespace

void register_command_benchmarks(const std::filesystem::path& scratch) {
  register_command("techniques", scratch, "forestlod techniques");
  register_command("devices", scratch, "forestlod devices");
  for (const auto [size, species, grade] : benchmark_trees) {
    const auto add = [&](std::string_view name, const std::string& command, const std::string& setup = "true") {
      register_command(fmt::format("{}/{}", name, size), scratch, "forestlod " + command, setup);
    };
    const std::string input = fmt::format("{} --grade {}", species, grade);
    const std::string experiment = fmt::format(
        R"({{"scenes": [{{"trees": [{{"species": "{}", "grade": "{}"}}]}}], "paths": ["orbit"], "frames": 4}})",
        species, grade);
    const std::string render =
        fmt::format("forestlod render {} --size {} --technique", input, size == "small" ? "640x360" : "1920x1080");
    add("inspect", "inspect " + input);
    add("render_reference", "render " + input + " --technique reference -o a.png");
    add("render_full", "render " + input + " --technique full -o a.png");
    add("diff", "diff a.png b.png", fmt::format("{0} full -o a.png && {0} full --at 0.1 -o b.png", render));
    add("compare", "compare " + input);
    add("run", "run orbit.json", fmt::format("echo '{}' > orbit.json", experiment));
  }
}

}  // namespace forestlod
