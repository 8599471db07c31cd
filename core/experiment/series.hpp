#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/render/technique.hpp"

// An experiment's `techniques`: each entry, and the settings that it sweeps.

namespace forestlod {

/// A technique with a value for every setting.
struct Variant {
  std::string technique;
  /// A JSON object.
  std::string settings;
  /// The swept values, such as "threshold_px=16". Empty with no sweep.
  std::string label;
  /// Whether every swept setting has the value that it would have with no sweep.
  bool is_default = true;

  const TechniqueInfo& info(const Registry& registry) const;
  std::unique_ptr<Technique> make(const Registry& registry) const;
  bool operator==(const Variant&) const = default;
  static void fields(auto& self, auto& visit) { visit(self.technique, self.settings, self.label, self.is_default); }
};

/// One entry of an experiment's `techniques`. Its variants lie on one curve of cost against error.
struct Series {
  /// The entry's label, or else the technique and the settings that the entry fixes.
  std::string name;
  /// The entry as JSON, with every setting.
  std::string entry;
  std::vector<Variant> variants;
};

/// What results call a run.
std::string run_name(const std::string& series, const Variant& variant);

/// A setting's value as names show it: `16`, `mesh` or `[1,2]`.
std::string value_text(const Json& value);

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

/// A sweep over every raster path. Empty where the technique has no such setting, or `fixed` holds it.
std::vector<Override> every_raster(const TechniqueInfo& technique, const std::vector<Override>& fixed);

/// A name, or an object of `name`, `label`, `set` and `sweep`.
std::vector<Series> read_series(const JsonNode& node, const Registry& registry);
Json series_schema(const Registry& registry);

/// Where a technique runs on two raster paths, each of its series names its own, even if that is the default.
void name_rasters(std::vector<Series>& all);

}  // namespace forestlod
