// Shared by GLSL and C++. The colour of trees, ground and sky. Results are linear, from 0 to 1.
#pragma once
#include "shaders/common/light.glsl"

SHARED vec3 tone_map(Light light, vec3 radiance) {
  vec3 x = radiance + radiance * radiance * 2.0f;
  return light.tone_mapping > 0.0f ? x / (x + 1.0f) : min(radiance, vec3(1.0f));
}

// Shadows fade out over the last fifth of their distance, in the reference too.
SHARED float shadow_strength(float distance_m, float shadow_distance_m) {
  return clamp(5.0f - 5.0f * distance_m / shadow_distance_m, 0.0f, 1.0f);
}

// Schlick's phase function (Blasi, Le Saec and Schlick 1993), scaled to 1 at the sun. `k` narrows it.
SHARED float forward_lobe(float cosine, float k) {
  float root = (1.0f - k) / (1.0f - k * cosine);
  return root * root;
}

// The glow takes some of the blue's place, since their sum would be pink.
SHARED vec3 with_glow(Light light, vec3 blue, float lobe) {
  vec3 glow = light.glow * lobe;
  return blue / (1.0f + vec3(0.5f, 0.3f, 0.8f) * (glow.x - glow.z)) + glow;
}

// What deep air looks like. It is also the sky at the horizon, so that far land melts into it.
SHARED vec3 air_radiance(Light light, vec3 direction) {
  return with_glow(light, light.horizon, forward_lobe(dot(direction, light.to_sun), 0.8f));
}

// The integral, along a straight line, of a density that falls exponentially with height.
SHARED float fog_depth(Light light, float from_y, float to_y, float distance_m) {
  float lowest = max((min(from_y, to_y) - light.fog_base_m) * light.fog_thinning_per_m, -20.0f);
  float rise = abs(to_y - from_y) * light.fog_thinning_per_m;
  float mean = rise < 0.03f ? 1.0f - 0.5f * rise : (1.0f - exp(-rise)) / rise;
  return light.fog_per_m * exp(-lowest) * mean * distance_m;
}

SHARED float transmittance(Light light, float from_y, float to_y, float distance_m) {
  float depth = light.haze_per_m * distance_m;
  if (light.fog_per_m > 0.0f) depth += fog_depth(light, from_y, to_y, distance_m);
  return exp(-depth);
}

SHARED vec3 seen_through_air(Light light, vec3 radiance, vec3 position, vec3 eye) {
  float distance_m = max(length(position - eye), 1e-6f);
  vec3 air = air_radiance(light, (position - eye) / distance_m);
  return tone_map(light, mix(air, radiance, transmittance(light, eye.y, position.y, distance_m)));
}

// Where crowns hide the sky, part of what they take comes down again through their leaves, as green.
SHARED vec3 ambient_light(Light light, vec3 normal, float sky) {
  vec3 open = mix(light.from_below, light.from_above, normal.y * 0.5f + 0.5f) +
              light.from_sunward * (dot(normal, light.to_sun) * 0.5f + 0.5f);
  return open * mix(vec3(0.22f, 0.24f, 0.06f), vec3(1.0f), sky);
}

// A short normal is the mean of many, and a sun to one side of it still lights some. This is the square of twice the
// mean cosine that they would then get, if they faced every way that the eye can see.
SHARED float cosine_spread(vec3 normal, vec3 to_sun) {
  float squared_length = dot(normal, normal);
  float cosine = dot(normal, to_sun);
  return 0.32f * max(1.0f - squared_length, 0.0f) * (1.0f - cosine * cosine / (squared_length + 0.02f));
}

// The mean of max(x, 0) over that spread.
SHARED float mean_positive(float x, float spread) { return 0.5f * (x + sqrt(x * x + max(spread, 0.0f))); }

// After Barre-Brisebois and Bouchard (2011): a lobe about the sun's direction, bent by the normal, over a diffuse part.
SHARED float light_through_leaf(Light light, vec3 facing, vec3 to_eye, float spread) {
  float lobe = clamp(-dot(to_eye, light.to_sun + facing * 0.25f) * 1.2f, 0.0f, 1.0f);
  lobe *= lobe;
  return mean_positive(-dot(facing, light.to_sun), spread) + 1.2f * lobe * lobe;
}

SHARED vec3 shade_tree(Light light, Surface surface, Visibility visible, vec3 eye) {
  vec3 to_eye = (eye - surface.position) / max(length(eye - surface.position), 1e-6f);
  vec3 facing = dot(surface.normal, to_eye) < 0.0f ? -surface.normal : surface.normal;

  // Leaves lean toward the crown's own normal, so that the crown shades as a volume.
  vec3 outward = surface.outward * inversesqrt(max(dot(surface.outward, surface.outward), 0.25f));
  float own_share = 1.0f - 0.5f * surface.leaf_share;
  vec3 normal = mix(outward, facing, own_share);
  float spread = cosine_spread(facing, light.to_sun);
  float wrap = light.leaf_wrap * mix(0.3f, 1.0f, surface.leaf_share);
  float reflected = mean_positive(dot(normal, light.to_sun) + wrap, spread * own_share * own_share) / (1.0f + wrap);

  float sunny_side = clamp(dot(outward, light.to_sun) * 0.3f + 0.7f, 0.0f, 1.0f);
  float translucency = surface.translucency * surface.leaf_share * light.translucency;
  vec3 passed = vec3(1.0f, 1.0f, 0.35f) * (light_through_leaf(light, facing, to_eye, spread) * translucency * sunny_side);

  // A leaf in shadow is still lit by the leaves that shade it.
  vec3 passed_on = vec3(0.8f, 1.0f, 0.45f) * ((0.05f * surface.leaf_share + 0.12f * translucency) * sunny_side);
  vec3 irradiance = ambient_light(light, normal, visible.sky) + light.sun * mix(passed_on, reflected + passed, visible.sun);
  return seen_through_air(light, max(surface.albedo, vec3(0.0f)) * irradiance, surface.position, eye);
}

SHARED vec3 shade_ground(Light light, vec3 position, vec3 normal, vec3 albedo, Visibility visible, vec3 eye) {
  float sun = max(dot(normal, light.to_sun), 0.0f) * visible.sun;
  return seen_through_air(light, albedo * (ambient_light(light, normal, visible.sky) + light.sun * sun), position, eye);
}

// A model's normals may point either way.
SHARED vec3 shade_body(Light light, vec3 position, vec3 normal, vec3 albedo, Visibility visible, vec3 eye) {
  vec3 to_eye = (eye - position) / max(length(eye - position), 1e-6f);
  return shade_ground(light, position, dot(normal, to_eye) < -0.3f ? -normal : normal, albedo, visible, eye);
}

SHARED vec3 shade_sky(Light light, vec3 direction, vec3 eye) {
  float up = max(direction.y, 0.0f);
  float low = 1.0f / (1.0f + up * (4.0f + 22.0f * up));
  float cosine = dot(direction, light.to_sun);
  vec3 air = air_radiance(light, direction);
  vec3 sky = mix(with_glow(light, light.zenith, 0.7f * forward_lobe(cosine, 0.975f)), air, low);

  // The disc is twice the sun's width and has a soft edge, so that a small image shows it without aliasing.
  vec3 off_sun = direction - light.to_sun;
  float disc = clamp(1.5f - dot(off_sun, off_sun) * 12000.0f, 0.0f, 1.0f);
  float aureole = 1.0f / (1.0f + dot(off_sun, off_sun) * 1500.0f);
  sky += light.sun * (light.sun_disc * (8.0f * disc * disc + 0.5f * aureole) * min(up * 100.0f, 1.0f));

  const float far_m = 100000.0f;
  if (light.fog_per_m > 0.0f) sky = mix(air, sky, exp(-fog_depth(light, eye.y, eye.y + up * far_m, far_m)));
  return tone_map(light, sky);
}
