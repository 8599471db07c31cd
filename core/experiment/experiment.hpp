#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/experiment/flight.hpp"
#include "core/render/technique.hpp"
#include "core/scene/camera_path.hpp"
#include "core/scene/scene_spec.hpp"

namespace forestlod {

inline constexpr Range image_side_range_px{16, 8192};
inline constexpr Range frame_count_range{1, 20'000};
inline constexpr Range repeat_range{1, 100};

/// A technique with a value for every setting.
struct Variant {
  std::string technique;
  /// A JSON object.
  std::string settings;
  /// The swept values, such as "threshold_px=16". Empty with no sweep.
  std::string label;
  /// Whether every swept setting has the value that it would have with no sweep.
  bool is_default = true;

  std::unique_ptr<Technique> make(const Registry& registry) const;
  static void fields(auto& self, auto& visit) { visit(self.technique, self.settings, self.label, self.is_default); }
};

/// One entry of an experiment's `techniques`. Its variants lie on one curve of cost against error.
struct Series {
  /// The technique, and the settings that the entry fixes.
  std::string name;
  /// The entry as JSON, with every setting.
  std::string entry;
  std::vector<Variant> variants;
};

struct Experiment {
  std::string name;
  std::vector<SceneSpec> scenes;
  std::vector<PathSpec> paths{PathSpec{}};
  glm::ivec2 size_px{640, 360};
  /// Every tick, if empty.
  std::optional<int> frames = 12;
  float duration_s = 8;
  int repeats = 3;
  AntiAliasing aa;
  std::vector<Series> series;

  /// Along one of its paths, in one of its scenes.
  Flight flight(const Scene& scene, const PathSpec& path) const {
    return Flight::along(lay_path(path, scene, size_px, duration_s), size_px, frames, aa);
  }
};

struct Override {
  std::string key;
  JsonNode value;
};

/// Each combination of the `swept` values, which are lists, on top of `fixed`.
/// With `sweep_quality`, the technique's own sweep is added, unless `fixed` holds that setting.
Series make_series(const TechniqueInfo& technique, const std::vector<Override>& fixed, std::vector<Override> swept,
                   bool sweep_quality);

/// The same, but a series for each value where `raster` is swept: two raster paths never share a curve.
std::vector<Series> series_by_raster(const TechniqueInfo& technique, const std::vector<Override>& fixed,
                                     std::vector<Override> swept, bool sweep_quality);

/// A sweep over both raster paths. Empty where the technique has no such setting, or `fixed` holds it.
std::vector<Override> both_rasters(const TechniqueInfo& technique, const std::vector<Override>& fixed);

/// Reads `aa` and `alpha_to_coverage`, where they are given.
AntiAliasing read_anti_aliasing(const std::optional<JsonNode>& method,
                                const std::optional<JsonNode>& alpha_to_coverage);

/// A count, or "all".
std::optional<int> read_frames(const JsonNode& node);

Experiment read_experiment(const std::filesystem::path& file, const Registry& registry);

/// With every default, scene and species written out. It is a valid experiment file.
Json experiment_to_json(const Experiment& experiment);

Json experiment_schema(const Registry& registry);

}  // namespace forestlod
