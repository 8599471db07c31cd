#include "core/tree/paint/leaf_outline.hpp"

namespace forestlod {
namespace {

/// `count` side veins of one slope, up a blade whose right edge is `edge`.
std::vector<Vein> feathered(const std::vector<glm::vec2>& edge, int count) {
  std::vector<Vein> veins;
  for (int index = 0; index < count; ++index) {
    const float y = glm::mix(edge.front().y, 1.0F, (static_cast<float>(index) + 1.5F) / static_cast<float>(count + 1));
    veins.push_back({y - 0.2F, {0.3F, y + 0.06F}});
  }
  return veins;
}

LeafOutline plain(const std::vector<glm::vec2>& edge, float hub, int veins) {
  return {edge, {0, hub}, feathered(edge, veins)};
}

/// Runs up the right side, from the midrib to the midrib.
LeafOutline right_half(LeafStyle style) {
  // clang-format off
  switch (style) {
    case LeafStyle::lobed:
      return {.points = {{0, 0}, {0.2F, 0.22F}, {0.2F, 0.31F}, {0.13F, 0.37F}, {0.33F, 0.49F}, {0.31F, 0.61F},
                         {0.17F, 0.6F}, {0.29F, 0.78F}, {0.21F, 0.86F}, {0.11F, 0.83F}, {0.09F, 0.96F}, {0, 1}},
              .hub = {0, 0.45F},
              .veins = {{0.12F, {0.19F, 0.27F}}, {0.3F, {0.31F, 0.55F}}, {0.6F, {0.24F, 0.81F}}}};
    case LeafStyle::maple:
      return {.points = {{0, 0.33F}, {0.13F, 0.27F}, {0.36F, 0.29F}, {0.25F, 0.42F}, {0.45F, 0.51F}, {0.39F, 0.57F},
                         {0.48F, 0.76F}, {0.3F, 0.73F}, {0.12F, 0.63F}, {0.19F, 0.86F}, {0.09F, 0.84F}, {0, 1}},
              .hub = {0, 0.42F},
              .veins = {{0.34F, {0.34F, 0.3F}}, {0.33F, {0.46F, 0.74F}}, {0.65F, {0.17F, 0.84F}}},
              .roundness = 0.05F};
    case LeafStyle::small:
      return plain({{0, 0.22F}, {0.2F, 0.26F}, {0.32F, 0.4F}, {0.23F, 0.6F}, {0.09F, 0.8F}, {0, 1}}, 0.5F, 5);
    case LeafStyle::bush:
      return plain({{0, 0.08F}, {0.18F, 0.26F}, {0.29F, 0.56F}, {0.2F, 0.86F}, {0, 1}}, 0.55F, 4);
    case LeafStyle::willow:
    case LeafStyle::frond:
      return plain({{0, 0}, {0.075F, 0.28F}, {0.06F, 0.62F}, {0, 1}}, 0.45F, 0);
    case LeafStyle::pinnate:
      return plain({{0, 0}, {0.18F, 0.28F}, {0.16F, 0.62F}, {0, 1}}, 0.45F, 6);
    default:
      return plain({{0, 0.3F}, {0.19F, 0.31F}, {0.32F, 0.43F}, {0.35F, 0.6F}, {0.28F, 0.77F}, {0.13F, 0.89F}, {0, 1}},
                   0.6F, 3);
  }
  // clang-format on
}

}  // namespace

LeafOutline leaf_outline(LeafStyle style) {
  LeafOutline outline = right_half(style);
  for (size_t index = outline.points.size() - 2; index > 0; --index) {
    outline.points.push_back(outline.points[index] * glm::vec2(-1, 1));
  }
  return outline;
}

LeafOutline rounded(LeafOutline outline) {
  // The base stays, so that the blade still meets its stalk.
  std::vector<glm::vec2> points{outline.points.front()};
  for (size_t index = 0; index < outline.points.size(); ++index) {
    const glm::vec2 from = outline.points[index];
    const glm::vec2 to = outline.points[(index + 1) % outline.points.size()];
    points.push_back(glm::mix(from, to, outline.roundness));
    points.push_back(glm::mix(to, from, outline.roundness));
  }
  outline.points = std::move(points);
  return outline;
}

}  // namespace forestlod
