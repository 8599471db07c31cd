#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/experiment/claim.hpp"
#include "core/experiment/flight.hpp"
#include "core/experiment/series.hpp"
#include "core/experiment/setup.hpp"
#include "core/scene/camera_path.hpp"

namespace forestlod {

inline constexpr Range frame_count_range{1, 20'000};
inline constexpr Range repeat_range{1, 100};
inline constexpr Range time_limit_range_s{0.01, 1e7};
inline constexpr size_t max_runs = 100'000;

struct Experiment {
  std::string name;
  std::vector<SceneSpec> scenes;
  std::vector<PathSpec> paths{PathSpec{}};
  glm::ivec2 size_px{640, 360};
  /// Every tick, if empty.
  std::optional<int> frames = 12;
  float duration_s = 8;
  int repeats = 3;
  float time_limit_s = 3600;
  AntiAliasing aa;
  Protocol protocol{.flicker = true};
  /// An object of lists: see `sweep_setups`.
  std::optional<JsonNode> sweep;
  std::vector<Series> series;
  std::vector<Claim> claims;

  /// Each scene with each combination of the swept values.
  std::vector<Setup> setups() const;
  /// `scene` is the setup's, loaded.
  Flight flight(const Setup& setup, const Scene& scene, const PathSpec& path) const;
  /// The names of one comparison's runs, in order.
  std::vector<std::string> run_names() const;
};

/// An experiment with the defaults of a software driver, or of a GPU.
Experiment default_experiment(bool software);

/// A count, or "all".
std::optional<int> read_frames(const JsonNode& node);

/// `experiment` holds the values for the keys that the file leaves out.
Experiment read_experiment(const std::filesystem::path& file, const Registry& registry, Experiment experiment = {});

/// With every default, scene and species written out. It is a valid experiment file.
Json experiment_to_json(const Experiment& experiment);

Json experiment_schema(const Registry& registry);

}  // namespace forestlod
