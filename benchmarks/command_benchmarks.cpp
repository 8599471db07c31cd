#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "benchmarks/benchmarks.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/system.hpp"
#include "techniques/registry.hpp"

namespace forestlod {
namespace {

struct Input {
  std::string_view size;
  std::string_view species;
  std::string_view grade;
  int trees;
  std::string_view image;
};

/// Trees that no test, study or other benchmark grows, so nothing was tuned on them.
constexpr int seed = 41;
constexpr std::array<Input, 2> inputs{
    {{"small", "maple", "game", 1, "640x360"}, {"large", "ash", "film", 2, "1280x720"}}};

/// `command` and `setup` are shell text in which `forestlod` runs the executable. The time is with an empty cache, and
/// `cached_s` is that of doing it again. What it writes in `out` is removed between the two.
void register_command(const std::string& name, const std::filesystem::path& scratch, const std::string& command,
                      const std::string& setup = "true") {
  const auto run = [scratch](const std::string& text) {
    const std::string script = R"(cd "$1" && PATH="$2:$PATH" && export FORESTLOD_CACHE=cache && exec 2>&1 && )" + text;
    const std::string bin = this_executable().parent_path().string();
    return run_process({"/bin/sh", "-c", script, "sh", scratch.string(), bin}, [](std::string_view /*line*/) {
           }).status == 0;
  };
  const auto time = [=](benchmark::State& state) {
    const auto seconds = [&] {
      remove_all(scratch / "out");
      const Stopwatch watch;
      if (!run(command)) state.SkipWithError("it failed: " + command);
      return watch.seconds();
    };
    while (state.KeepRunning()) {
      remove_all(scratch);
      create_directories(scratch);
      if (!run(setup)) state.SkipWithError("it failed: " + setup);
      remove_all(scratch / "cache");
      state.SetIterationTime(seconds());
      state.counters["cached_s"] = seconds();
    }
  };
  benchmark::RegisterBenchmark("command/" + name, time)->UseManualTime()->Iterations(1);
}

void register_commands_on(const Input& input, const std::filesystem::path& scratch) {
  const auto add = [&](std::string_view name, const std::string& command, const std::string& setup = "true") {
    register_command(fmt::format("{}/{}", name, input.size), scratch, "forestlod " + command, setup);
  };
  const std::string tree = fmt::format("{} --grade {} --seed {}", input.species, input.grade, seed);
  const std::string wood = fmt::format("{} --trees {}", tree, input.trees);
  const std::string render = fmt::format("render {} --size {} --technique", wood, input.image);
  const std::string compare = fmt::format("compare {} --frames 1 --repeats 1", tree);
  const std::string results = fmt::format("forestlod {} --technique leaf_splats --out results", compare);
  const std::string experiment = fmt::format(
      R"({{"scenes": [{{"seed": {}, "trees": [{{"species": "{}", "grade": "{}"}}]}}], "paths": ["orbit"], "frames": 1, "repeats": 1}})",
      seed, input.species, input.grade);
  add("inspect", "inspect " + wood);
  add("grow", "grow " + tree + " -o a.glb");
  add("render_reference", render + " reference -o a.png");
  for (const TechniqueInfo& info : for_any_tree(built_in_techniques())) {
    add(fmt::format("render_{}", info.name), fmt::format("{} {} -o a.png", render, info.name));
    if (dynamic_cast<const Exportable*>(info.make().get()) == nullptr) continue;
    add(fmt::format("bake_{}", info.name), fmt::format("bake {} --technique {} -o out", tree, info.name));
  }
  add("diff", "diff a.png b.png",
      fmt::format("forestlod {0} leaf_splats -o a.png && forestlod {0} leaf_splats --at 0.1 -o b.png", render));
  add("compare", compare + " --out out");
  add("run", "run orbit.json --out out", fmt::format("echo '{}' > orbit.json", experiment));
  add("report", "report results --out out", results);
  add("figure", "figure results -o a.pdf", results);
}

}  // namespace

void register_command_benchmarks(const std::filesystem::path& scratch) {
  for (const std::string command : {"techniques", "devices", "schema", "cache"})
    register_command(command, scratch, "forestlod " + command);
  for (const Input& input : inputs) register_commands_on(input, scratch);
}

}  // namespace forestlod
