// Shared by GLSL and C++. Which of a chain's levels a tree shows.
#pragma once
#include "shaders/common/tree.glsl"

const uint max_levels = 32u;
const uint max_batches = 2u * max_levels;

struct LevelRule {
  // Level i ends when a metre of the prototype covers fewer pixels than the ith of these. They descend, to 0.
  float ends_px_per_m[max_levels];
  vec3 centre;  // Distances are to this point of the prototype.
  float radius_m;
  float most_px_at_1m;  // A longer lens or a larger tree moves the switches no farther out than this does.
  float hysteresis;
  vec2 unused;
};

// The one or two levels that a tree shows. Two split the fade noise between them, so they never overlap or leave a gap.
struct Fade {
  uint from;
  uint to;
  uint wanted;
  float progress;
  float speed;
};

// The trees that one program draws: a level's settled trees, or its fading ones.
SHARED uint batch_of(uint level, bool fading) { return level * 2u + (fading ? 1u : 0u); }

SHARED float px_at_1m(LevelRule rule, Tree tree, float focal_px) { return min(focal_px * tree.scale, rule.most_px_at_1m); }

SHARED uint level_at(LevelRule rule, float px_per_m) {
  uint level = 0u;
  while (level + 1u < max_levels && px_per_m < rule.ends_px_per_m[level]) ++level;
  return level;
}

SHARED bool is_fading(Fade fade) { return fade.from != fade.to; }

SHARED Fade settled_at(uint level) {
  Fade fade;
  fade.from = fade.to = fade.wanted = level;
  fade.progress = 0.0f;
  fade.speed = 1.0f;
  return fade;
}

// Moves on by `step` fade times. A level stays until the distance is past its end by the share `hysteresis`. A fade runs
// backward if its first level is wanted again. If a third is wanted it hurries, so that both fades end in one fade time.
SHARED Fade advanced(Fade fade, LevelRule rule, float px_per_m, float step) {
  uint wanted = clamp(fade.wanted, level_at(rule, px_per_m * (1.0f + rule.hysteresis)),
                      level_at(rule, px_per_m * (1.0f - rule.hysteresis)));
  if (wanted != fade.wanted) {
    fade.speed = is_fading(fade) && wanted != fade.from && wanted != fade.to ? 2.0f - fade.progress : 1.0f;
  }
  fade.wanted = wanted;
  if (!is_fading(fade)) fade.to = wanted;
  if (!is_fading(fade)) return fade;

  fade.progress += (wanted == fade.from ? -step : step) * fade.speed;
  // Steps that sum to a whole fade may fall short of it by their rounding.
  const float rounding = 1e-4f;
  if (wanted == fade.from && fade.progress < rounding) return settled_at(wanted);
  while (is_fading(fade) && fade.progress > 1.0f - rounding) {
    fade.from = fade.to;
    fade.to = wanted;
    fade.progress = is_fading(fade) ? fade.progress - 1.0f : 0.0f;
  }
  return fade;
}

// The share of pixels that `to` draws. In a fade it is a multiple of 1/1024, as the dither needs, and never 0 or 1.
SHARED float share_of(Fade fade) {
  return is_fading(fade) ? float(clamp(int(fade.progress * 1024.0f + 0.5f), 1, 1023)) / 1024.0f : 1.0f;
}
