#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "benchmarks/benchmarks.hpp"
#include "core/base/files.hpp"
#include "core/base/random.hpp"
#include "core/scene/heightmap.hpp"
#include "core/scene/scene_spec.hpp"

namespace forestlod {
namespace {

/// As R saves a census, with `separator` and the decimal mark that goes with it.
std::string census(int64_t rows, char separator) {
  std::string text = "\"tag\",\"sp\",\"quadrat\",\"easting\",\"northing\",\"dbh\",\"status\"\n";
  Random random(1);
  for (int64_t row = 0; row < rows; ++row) {
    text += fmt::format("{},\"sp{}\",{},{:.3f},{:.3f},{:.1f},\"alive\"\n", row, random.below(60), random.below(2000),
                        747'000 + 8000.0 * random.unit(), 4'308'000 + 8000.0 * random.unit(), random.between(5, 90));
  }
  if (separator == ',') return text;
  std::ranges::replace(text, ',', separator);
  std::ranges::replace(text, '.', ',');
  return text;
}

void time_stem_map(benchmark::State& state, const std::filesystem::path& scratch, char separator) {
  write_file(scratch / "plot.csv", census(state.range(), separator));
  write_file(scratch / "plot.json", R"({"trees": [{"species": "oak", "positions": "plot.csv", "codes": ["sp1", "sp2"]},
                                                  {"species": "ash", "positions": "plot.csv"}]})");
  while (state.KeepRunning()) benchmark::DoNotOptimize(read_input(JsonNode((scratch / "plot.json").string(), "plot")));
}

void time_grid(benchmark::State& state, const std::filesystem::path& scratch) {
  const int64_t columns = 1000;
  std::string text =
      fmt::format("ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize 2\n", columns, state.range() / columns);
  Random random(1);
  for (int64_t cell = 0; cell < state.range(); ++cell)
    text += cell % 997 < 20 ? "-9999 " : fmt::format("{:.4f} ", random.between(400, 402));
  write_file(scratch / "site.asc", text);
  while (state.KeepRunning()) {
    Heightmap map = read_ascii_grid(scratch / "site.asc");
    benchmark::DoNotOptimize(fill_holes(map.altitudes_m));
  }
}

}  // namespace

void register_survey_benchmarks(const std::filesystem::path& scratch) {
  for (auto* added : {benchmark::RegisterBenchmark("survey/stem_map/commas", time_stem_map, scratch, ','),
                      benchmark::RegisterBenchmark("survey/stem_map/semicolons", time_stem_map, scratch, ';'),
                      benchmark::RegisterBenchmark("survey/grid", time_grid, scratch)}) {
    added->Arg(100'000)->Arg(1'000'000)->UseRealTime();
  }
}

}  // namespace forestlod
