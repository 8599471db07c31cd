#include "core/tree/paint/paint.hpp"

#include <gtest/gtest.h>

#include "core/tree/species/species.hpp"

namespace forestlod {
namespace {

/// The mean change in green from each pixel of a line to its neighbour across the line, which wraps round.
double step_across(const Image8& image, bool rows, int line) {
  const int length = rows ? image.width : image.height;
  double sum = 0;
  for (int along = 0; along < length; ++along) {
    sum += rows ? std::abs(image.at(along, line).g - image.at(along, (line + 1) % image.height).g)
                : std::abs(image.at(line, along).g - image.at((line + 1) % image.width, along).g);
  }
  return sum / length;
}

TEST(Paint, BarkIsNoRougherAcrossItsEdgesThanWithin) {
  for (const BarkStyle style : {BarkStyle::furrowed, BarkStyle::smooth, BarkStyle::plates}) {
    const Image8 bark = paint_bark({.style = style}).albedo;
    for (const bool rows : {true, false}) {
      const int last = (rows ? bark.height : bark.width) - 1;
      const double beside = std::max(step_across(bark, rows, last - 1), step_across(bark, rows, 0));
      EXPECT_GT(step_across(bark, rows, last / 2), 0.2);
      EXPECT_LT(step_across(bark, rows, last), 1.3 * beside);
    }
  }
}

TEST(Paint, ACardIsAGreenSprayThatItsEdgesDoNotCut) {
  for (const std::string_view name : preset_names()) {
    const Species species = load_preset(name);
    const Image8 card =
        paint_card(species.leaf, paint_leaf(species.leaf).albedo, species.bark, species.mesh.card_leaves).albedo;
    glm::dvec4 sum(0);
    for (const Rgba8 pixel : card.pixels)
      sum += pixel.a > 127 ? glm::dvec4(pixel.r, pixel.g, pixel.b, 1) : glm::dvec4(0);
    EXPECT_NEAR(sum.a / static_cast<double>(card.pixels.size()), 0.4, 0.2) << name;
    EXPECT_GT(sum.g, 1.1 * std::max(sum.r, sum.b)) << name;
    EXPECT_GT(card.at(card.width / 2, card.height - 1).a, 127) << name;
    int cut = 0;
    for (int along = 0; along < card.width; ++along) {
      for (const Rgba8 pixel : {card.at(along, 0), card.at(0, along), card.at(card.width - 1, along)})
        cut += pixel.a / 128;
    }
    EXPECT_LT(cut, 8) << name;
  }
}

}  // namespace
}  // namespace forestlod
