#pragma once

#include <array>
#include <filesystem>
#include <string_view>

namespace forestlod {

struct BenchmarkTree {
  std::string_view size;
  std::string_view species;
  std::string_view grade;
};

/// 16,000 triangles, and 3 M.
inline constexpr std::array<BenchmarkTree, 2> benchmark_trees{{{"small", "aspen", "game"}, {"large", "oak", "film"}}};

/// The frame with no trees, on level ground. Its noise is in every `trees_ms`.
void register_backdrop_benchmarks();

/// cells_impostors: its update along a walk in forests of several sizes, and each preset's twelve impostors.
void register_cells_benchmarks();

/// Each command as a process, with an empty cache and then again. `scratch` takes their files.
void register_command_benchmarks(const std::filesystem::path& scratch);

/// Importing a model of 200,000 triangles and one of 2 M, as GLB and as OBJ, beside the time that assimp takes.
void register_import_benchmarks(const std::filesystem::path& scratch);

/// For a million trees: the terrain, each way of planting, and the canopy map.
void register_land_benchmarks();

/// A species' twelve prototypes, grown and then from the disk cache.
void register_prototype_benchmarks(const std::filesystem::path& scratch);

/// Each preset's skeleton, on one thread. With FORESTLOD_SAMPLE_DATA set, those of Arbaro's aspen and willow too.
void register_skeleton_benchmarks();

/// Reading stem maps and grids of 100,000 rows or cells, and of a million.
void register_survey_benchmarks(const std::filesystem::path& scratch);

/// Each technique's build, how that grows with the leaves, and its frame from near and from far.
void register_technique_benchmarks();

/// A step of a figure through a crown, alone and among 10,000 trees.
void register_touch_benchmarks();

/// The viewer under Xvfb: the time to its first picture, and how often its controls answer while the panes draw.
void register_viewer_benchmarks(const std::filesystem::path& scratch);

/// What wind and seasons add to each technique's frame, inside a wood and above it.
void register_weather_benchmarks();

/// Painting each preset, and growing and meshing it, in both grades.
void register_tree_benchmarks();

}  // namespace forestlod
