#include "core/tree/paint/canvas.hpp"
#include "core/tree/paint/leaf_outline.hpp"
#include "core/tree/paint/noise.hpp"
#include "core/tree/paint/paint.hpp"

namespace forestlod {
namespace {

constexpr int blade_px = 128;
constexpr int needle_px = 16;

/// To the nearest side vein, and at most 0.08.
float vein_distance(const LeafOutline& outline, glm::vec2 point) {
  float nearest_squared = 0.0064F;
  for (const Vein& vein : outline.veins) {
    const glm::vec2 run = vein.end - glm::vec2(0, vein.foot);
    const glm::vec2 from_foot(std::abs(point.x), point.y - vein.foot);
    const glm::vec2 gap = from_foot - run * glm::clamp(glm::dot(from_foot, run) / glm::dot(run, run), 0.0F, 1.0F);
    nearest_squared = std::min(nearest_squared, glm::dot(gap, gap));
  }
  return std::sqrt(nearest_squared);
}

Painting paint_blade(const LeafLook& leaf) {
  const LeafOutline outline = leaf_outline(leaf.style);
  const TilingNoise blotches(5, 5, 21);
  const TilingNoise cells(36, 36, 22);
  return paint_relief(blade_px, blade_px, Wrap::clamp, [&](glm::vec2 uv) {
    const glm::vec2 point = point_of(uv);
    const float to_midrib = std::abs(point.x);
    const float to_vein = vein_distance(outline, point);
    const float vein = std::max(1 - glm::smoothstep(0.004F, 0.022F - 0.014F * point.y, to_midrib),
                                0.55F * (1 - glm::smoothstep(0.0F, 0.011F, to_vein)));
    const float cell = cells.smooth(uv).x;
    const float tone = 1.04F + 0.14F * blotches.smooth(uv).x + 0.08F * cell - 0.25F * to_midrib;
    // The blade swells between its veins.
    const float swell = 1 - std::min({to_midrib, to_vein, 0.08F}) / 0.08F;
    return Relief{glm::mix(leaf.colour_srgb * tone, leaf.vein_colour_srgb, vein), 0.25F * cell - 2 * swell * swell};
  });
}

Painting paint_needle(const LeafLook& leaf) {
  return paint_relief(needle_px, needle_px, Wrap::clamp, [&](glm::vec2 uv) {
    const glm::vec2 point = point_of(uv);
    return Relief{glm::mix(leaf.colour_srgb * (0.9F + 0.3F * point.y), leaf.vein_colour_srgb, point.y * point.y),
                  -needle_px * point.x * point.x};
  });
}

}  // namespace

Painting paint_leaf(const LeafLook& leaf) { return has_needles(leaf.style) ? paint_needle(leaf) : paint_blade(leaf); }

}  // namespace forestlod
