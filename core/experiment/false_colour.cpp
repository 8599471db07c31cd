#include "core/experiment/false_colour.hpp"

#include <algorithm>
#include <array>

#include "core/experiment/fly.hpp"
#include "core/image/flip.hpp"

namespace forestlod {
namespace {

template <class Pixel>
Image8 paint(const Image<Pixel>& values, auto colour_of) {
  Image8 picture(values.width, values.height);
  std::ranges::transform(values.pixels, picture.pixels.begin(), colour_of);
  return picture;
}

}  // namespace

Rgba8 heat(float value) {
  constexpr std::array<glm::vec3, 5> stops{{{0, 0, 4}, {80, 18, 123}, {182, 54, 121}, {251, 136, 97}, {252, 253, 191}}};
  const float place = std::clamp(value, 0.0F, 1.0F) * (stops.size() - 1);
  const size_t below = std::min(static_cast<size_t>(place), stops.size() - 2);
  return {glm::mix(stops.at(below), stops.at(below + 1), place - static_cast<float>(below)), 255};
}

Rgba8 level_colour(size_t level) {
  static constexpr std::array<glm::vec3, level_colour_count> colours{{{230, 50, 50},
                                                                      {245, 145, 30},
                                                                      {240, 225, 60},
                                                                      {70, 190, 80},
                                                                      {60, 210, 220},
                                                                      {60, 100, 235},
                                                                      {170, 90, 225},
                                                                      {245, 245, 245}}};
  return {colours.at(std::min(level, colours.size() - 1)), 255};
}

Image8 error_picture(const Image8& reference, const Image8& test) { return paint(flip_map(reference, test), heat); }

float overdraw_heat(uint32_t fragments) { return std::log(1 + static_cast<float>(fragments)) / std::log(65.0F); }

Image8 overdraw_picture(const Image<uint32_t>& fragments) {
  return paint(fragments, [](uint32_t count) { return heat(overdraw_heat(count)); });
}

Image8 level_picture(const Image8& survey) {
  return paint(survey, [](Rgba8 pixel) {
    if (pixel.g == 0) return Rgba8(24, 24, 28, 255);
    const float brightness = 0.6F + 0.4F * static_cast<float>(pixel.r) / 255;
    return Rgba8(glm::vec3(level_colour(pixel.b)) * brightness, 255);
  });
}

Image8 shown_picture(Show show, const Drawn& drawn) {
  if (show == Show::lod) return level_picture(drawn.counts.image);
  if (show == Show::overdraw) return overdraw_picture(drawn.counts.fragments);
  return show == Show::error ? error_picture(drawn.reference, drawn.picture) : drawn.picture;
}

}  // namespace forestlod
