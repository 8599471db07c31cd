#include <benchmark/benchmark.h>

#include <random>
#include <string>

#include "benchmarks/benchmarks.hpp"
#include "core/base/system.hpp"

int main(int argc, char** argv) {
  forestlod::keep_freed_memory();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  const auto scratch =
      std::filesystem::temp_directory_path() / ("forestlod-benchmarks-" + std::to_string(std::random_device()()));
  forestlod::register_backdrop_benchmarks();
  forestlod::register_cells_benchmarks();
  forestlod::register_command_benchmarks(scratch);
  forestlod::register_import_benchmarks(scratch);
  forestlod::register_land_benchmarks();
  forestlod::register_prototype_benchmarks(scratch);
  forestlod::register_skeleton_benchmarks();
  forestlod::register_survey_benchmarks(scratch);
  forestlod::register_technique_benchmarks();
  forestlod::register_touch_benchmarks();
  forestlod::register_viewer_benchmarks(scratch);
  forestlod::register_weather_benchmarks();
  forestlod::register_tree_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  std::error_code ignored;
  remove_all(scratch, ignored);
}
