#include "core/scene/environment.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace forestlod {
namespace {

void place_sun_by_angles(Environment& environment) {
  const SunAngles sun = environment.sun();
  environment.sun_azimuth_deg = sun.azimuth_deg;
  environment.sun_elevation_deg = sun.elevation_deg;
  environment.sun_by_clock = false;
}

}  // namespace

void Features::require(Features used) const {
  if ((*this | used) != *this) throw std::logic_error("a view has a feature that its renderer was not made for");
}

std::vector<ParamSection> Environment::sections() {
  constexpr Range bearing_deg{-360, 360};
  constexpr Range response{0, 4};
  return {
      {"sun",
       {{"sun_azimuth_deg", &sun_azimuth_deg, bearing_deg, "The sun's bearing, clockwise from -Z"},
        {"sun_elevation_deg", &sun_elevation_deg, {0, 90}, "The sun's height over the horizon"},
        {"time_of_day_h", &time_of_day_h, {0, 24}, "Local solar time. It places the sun, instead of the two angles"},
        {"latitude_deg", &latitude_deg, {-90, 90}, "For time_of_day_h. North is -Z"},
        {"day_of_year", &day_of_year, {1, 366}, "For time_of_day_h. It does not change the leaves"},
        {"sunlight", &sunlight, response, "Multiplies the sun's direct light"},
        {"sky_light", &sky_light, response, "Multiplies the ambient light"},
        {"sun_glow", &sun_glow, response, "Multiplies what sky, haze and fog scatter toward the sun"},
        {"sun_disc", &sun_disc, {}, "Whether the sun itself is drawn"}}},
      {"air",
       {{"haze_per_km", &haze_per_km, {0, 100}, "The extinction of air at any height: aerial perspective"},
        {"fog_per_km", &fog_per_km, {0, 1000}, "The extinction of fog at fog_base_m"},
        {"fog_base_m", &fog_base_m, {-10'000, 10'000}, "The height at which fog has fog_per_km"},
        {"fog_height_m", &fog_height_m, {1, 10'000}, "The rise over which fog thins by a factor of e"}}},
      {"shading",
       {{"leaf_wrap", &leaf_wrap, {0, 1}, "How far sunlight wraps round a crown"},
        {"translucency", &translucency, {0, 2}, "Multiplies the light that passes through leaves"},
        {"exposure_ev", &exposure_ev, {-8, 8}, "Brightens the image, in stops"},
        {"tone_mapping", &tone_mapping, {}, "Whether highlights roll off, or clip"}}},
      {"shadows",
       {{"shadows", &shadows, {}, "Whether the sun casts shadows"},
        {"shadow_distance_m", &shadow_distance_m, {1, 20'000}, "How far from the eye shadows end"},
        {"shadow_cascades", &shadow_cascades, {1, max_cascades}, "How many shadow maps share that distance"},
        {"shadow_map_px", &shadow_map_px, {64, 4096}, "The edge of each shadow map"}}},
      {"surfaces",
       {{"normal_maps", &normal_maps, {}, "Whether materials' normal and translucency maps are read"},
        {"canopy_occlusion", &canopy_occlusion, {0, 1}, "The share of sky light that a closed canopy takes"},
        {"ground_patterns", &ground_patterns, {}, "Whether the ground is textured, or has each cover's plain colour"}}},
      {"wind",
       {{"wind_m_s", &wind_m_s, {0, 50}, "The wind's mean speed"},
        {"wind_from_deg", &wind_from_deg, bearing_deg, "The bearing that the wind comes from, clockwise from -Z"},
        {"gust", &gust, {0, 1}, "How far gusts raise and lower the wind's force, as a share of it"},
        {"wind_response", &wind_response, response, "Multiplies all that the wind moves"},
        {"trunk_response", &trunk_response, response, "Multiplies the bending of trunks"},
        {"branch_response", &branch_response, response, "Multiplies the sway of branches"},
        {"leaf_response", &leaf_response, response, "Multiplies the flutter of leaves"},
        {"interaction", &interaction, {}, "Whether the scene's bodies push its trees"}}},
      {"seasons",
       {{"autumn", &autumn, {0, 1}, "How far the leaves have turned"},
        {"drop", &drop, {0, 1}, "The share of the leaves that has fallen"},
        {"spring", &spring, {0, 1}, "How fresh and small the leaves are"}}}};
}

Params Environment::params() {
  Params all;
  for (ParamSection& section : sections()) std::ranges::move(section.params, std::back_inserter(all));
  return all;
}

void Environment::read(const JsonNode& object) {
  const bool angles = object.find("sun_azimuth_deg") || object.find("sun_elevation_deg");
  const auto clock = object.find("time_of_day_h");
  if (angles && clock)
    clock->fail("places the sun, as sun_azimuth_deg and sun_elevation_deg do; give one or the other");
  if (angles) {
    place_sun_by_angles(*this);
    sun_elevation_deg = std::max(sun_elevation_deg, 0.0F);
  }
  sun_by_clock |= clock.has_value();
  read_params(object, params());
}

Json Environment::to_json() const {
  Json object = params_to_json(Environment(*this).params());
  if (sun_by_clock) {
    object.erase("sun_azimuth_deg");
    object.erase("sun_elevation_deg");
  } else {
    object.erase("time_of_day_h");
  }
  return object;
}

Digest Environment::digest() const {
  Environment copy = *this;
  Digest all = digest_of(sun_by_clock);
  for (const Param& param : copy.params()) {
    const auto add = [&]<class Member>(const Member& member) {
      if constexpr (std::is_pointer_v<Member>) {
        all = digest_of(all, *member);
      } else {
        all = digest_of(all, member.get());
      }
    };
    std::visit(add, param.member);
  }
  return all;
}

Features Environment::features() const {
  return {.wind = wind(0).strength != glm::vec3(0),
          .seasons = autumn > 0 || drop > 0 || spring > 0,
          .shadows = shadows,
          .normal_maps = normal_maps,
          .canopy = canopy_occlusion > 0,
          .ground_patterns = ground_patterns};
}

SunAngles Environment::sun() const {
  return sun_by_clock ? sun_at(time_of_day_h, latitude_deg, day_of_year)
                      : SunAngles{sun_azimuth_deg, sun_elevation_deg};
}

glsl::Light Environment::light() const {
  constexpr glm::vec3 land_albedo{0.07F, 0.08F, 0.04F};
  const float exposure = std::exp2(exposure_ev);
  const SunAngles angles = sun();
  const Daylight day = daylight_at(angles.elevation_deg);
  const glm::vec3 direct = day.sun * (sunlight * exposure);
  const glm::vec3 glow = day.glow * (sun_glow * exposure);
  const glm::vec3 sky = (day.zenith * 0.15F + day.horizon * 0.65F) * exposure;
  const glm::vec3 on_land = sky + direct * std::max(angles.direction().y, 0.0F);
  return {.to_sun = angles.direction(),
          .haze_per_m = haze_per_km / 1000,
          .sun = direct,
          .fog_per_m = fog_per_km / 1000,
          .zenith = day.zenith * exposure,
          .fog_base_m = fog_base_m,
          .horizon = day.horizon * exposure,
          .fog_thinning_per_m = 1 / fog_height_m,
          .glow = glow,
          .sun_disc = sun_disc ? 1.0F : 0.0F,
          .from_above = sky * sky_light,
          .leaf_wrap = leaf_wrap,
          .from_below = (on_land * land_albedo + sky * 0.15F) * sky_light,
          .translucency = translucency,
          .from_sunward = glow * (0.1F * sky_light),
          .tone_mapping = tone_mapping ? 1.0F : 0.0F};
}

glsl::Wind Environment::wind(double time_s) const {
  // Drag starts as the square of the speed, and levels off as crowns streamline. It is 1 at the rated speed.
  const float pressure = wind_m_s * wind_m_s / (glsl::rated_wind_m_s * glsl::rated_wind_m_s);
  const float force = 2.5F * pressure / (1.5F + pressure);
  const float from = glm::radians(wind_from_deg);
  return {.strength = glm::vec3(trunk_response, branch_response, leaf_response) * (force * wind_response),
          .gust = gust,
          .direction = {-std::sin(from), std::cos(from)},
          .time_s = static_cast<float>(time_s)};
}

Environment between(Environment from, Environment to, float along) {
  if (along >= 1) return to;
  if (from.sun_by_clock != to.sun_by_clock) {
    place_sun_by_angles(from);
    place_sun_by_angles(to);
    to.sun_azimuth_deg = from.sun_azimuth_deg + std::remainder(to.sun_azimuth_deg - from.sun_azimuth_deg, 360.0F);
  }
  const Params starts = from.params();
  const Params ends = to.params();
  for (size_t index = 0; index < starts.size(); ++index) {
    if (float* const* value = std::get_if<float*>(&starts[index].member)) {
      **value = std::lerp(**value, *std::get<float*>(ends[index].member), along);
    }
  }
  return from;
}

}  // namespace forestlod
