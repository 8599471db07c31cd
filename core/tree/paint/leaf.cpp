#include "core/tree/paint/canvas.hpp"
#include "core/tree/paint/leaf_outline.hpp"
#include "core/tree/paint/noise.hpp"
#include "core/tree/paint/paint.hpp"

namespace forestlod {
namespace {

constexpr int blade_px = 128;
constexpr int needle_px = 16;

/// Cuts every corner (Chaikin 1974): a painted outline costs no triangles.
std::vector<glm::vec2> rounded(const std::vector<glm::vec2>& corners) {
  std::vector<glm::vec2> points;
  glm::vec2 previous = corners.back();
  for (const glm::vec2 corner : corners) {
    points.push_back(glm::mix(previous, corner, 0.2F));
    points.push_back(glm::mix(previous, corner, 0.8F));
    previous = corner;
  }
  return points;
}

bool inside(const std::vector<glm::vec2>& polygon, glm::vec2 point) {
  bool odd = false;
  glm::vec2 from = polygon.back();
  for (const glm::vec2 to : polygon) {
    const bool spans = (from.y > point.y) != (to.y > point.y);
    if (spans && point.x < glm::mix(from.x, to.x, (point.y - from.y) / (to.y - from.y))) odd = !odd;
    from = to;
  }
  return odd;
}

/// From 0 between the veins to 1 on the midrib.
float vein_strength(const LeafOutline& outline, glm::vec2 point) {
  const glm::vec2 right(std::abs(point.x), point.y);
  float strength = 1 - glm::smoothstep(0.004F, 0.022F - 0.014F * point.y, right.x);
  for (const glm::vec2 end : outline.vein_ends) {
    const float distance = distance_to_line(right, {0, end.y - 0.8F * end.x}, end);
    strength = std::max(strength, 0.55F * (1 - glm::smoothstep(0.0F, 0.011F, distance)));
  }
  return strength;
}

Image8 paint_blade(const LeafLook& leaf) {
  const LeafOutline outline = leaf_outline(leaf.style);
  const std::vector<glm::vec2> edge = rounded(outline.points);
  const TilingNoise blotches(5, 5, 21);
  const TilingNoise cells(36, 36, 22);
  return paint_pixels(blade_px, blade_px, [&](glm::vec2 uv) {
    const glm::vec2 point = point_of(uv);
    const float tone = 1.04F + 0.14F * blotches.smooth(uv).x + 0.08F * cells.smooth(uv).x - 0.25F * std::abs(point.x);
    const glm::vec3 colour = glm::mix(leaf.colour_srgb * tone, leaf.vein_colour_srgb, vein_strength(outline, point));
    const bool on_stalk = std::abs(point.x) < stalk_width / 2 && point.y < outline.hub.y;
    return glm::vec4(colour, on_stalk || inside(edge, point) ? 1 : 0);
  });
}

Image8 paint_needle(const LeafLook& leaf) {
  return paint_pixels(needle_px, needle_px, [&](glm::vec2 uv) {
    const float along = point_of(uv).y;
    return glm::vec4(glm::mix(leaf.colour_srgb * (0.9F + 0.3F * along), leaf.vein_colour_srgb, along * along), 1);
  });
}

}  // namespace

Image8 paint_leaf(const LeafLook& leaf) {
  return leaf.style == LeafStyle::needles ? paint_needle(leaf) : paint_blade(leaf);
}

}  // namespace forestlod
