#pragma once

#include "core/base/digest.hpp"
#include "core/base/glsl.hpp"
#include "core/base/params.hpp"
#include "core/scene/daylight.hpp"

namespace forestlod {

inline constexpr int max_cascades = 4;

/// The parts of the world that shaders are compiled with or without, so that one that is off costs nothing.
struct Features {
  bool wind = false;
  bool seasons = false;
  bool shadows = false;
  bool normal_maps = false;
  bool canopy = false;
  bool ground_patterns = false;

  static constexpr Features all() { return {true, true, true, true, true, true}; }
  Features operator|(Features other) const {
    return {wind || other.wind,       seasons || other.seasons,
            shadows || other.shadows, normal_maps || other.normal_maps,
            canopy || other.canopy,   ground_patterns || other.ground_patterns};
  }
  bool moves_leaves() const { return wind || seasons; }
  /// Throws unless these include all of `used`.
  void require(Features used) const;
  auto operator<=>(const Features&) const = default;
};

/// The weather and the time of day and year at one moment. The default is still summer air.
struct Environment {
  /// Clockwise from -Z, seen from above.
  float sun_azimuth_deg = 115;
  float sun_elevation_deg = 40;
  /// The next three place the sun instead.
  bool sun_by_clock = false;
  float time_of_day_h = 12;
  float latitude_deg = 47;
  float day_of_year = 172;

  float sunlight = 1;
  float sky_light = 1;
  float sun_glow = 1;
  bool sun_disc = true;
  float haze_per_km = 0.1F;
  float fog_per_km = 0;
  float fog_base_m = 0;
  float fog_height_m = 20;
  float leaf_wrap = 0.35F;
  float translucency = 1;
  float exposure_ev = 0;
  bool tone_mapping = true;

  bool shadows = false;
  float shadow_distance_m = 1000;
  int shadow_cascades = max_cascades;
  int shadow_map_px = 2048;

  bool normal_maps = true;
  float canopy_occlusion = 0.6F;
  bool ground_patterns = true;

  float wind_m_s = 0;
  float wind_from_deg = 270;
  float gust = 0.5F;
  float wind_response = 1;
  float trunk_response = 1;
  float branch_response = 1;
  float leaf_response = 1;
  bool interaction = true;

  float autumn = 0;
  float drop = 0;
  float spring = 0;

  std::vector<ParamSection> sections();
  /// Those of all the sections, for the schema and for `between`. Files go through `read` and `to_json`, which know how
  /// the sun is placed.
  Params params();
  /// Changes what `object` names. The sun's angles and the time of day each replace the other; both at once is an
  /// error.
  void read(const JsonNode& object);
  /// `read` gives it back exactly.
  Json to_json() const;
  Digest digest() const;
  Features features() const;
  bool operator==(const Environment&) const = default;

  SunAngles sun() const;
  glsl::Light light() const;
  glsl::Wind wind(double time_s) const;
  glsl::Season season() const { return {autumn, drop, spring, 0}; }
};

/// Numbers run from `from` to `to`. Switches and counts keep `from`'s setting until `along` is 1.
Environment between(Environment from, Environment to, float along);

}  // namespace forestlod
