#include "core/image/flip.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "core/base/parallel.hpp"
#include "core/image/colour.hpp"

// The image is cut into tiles, which stay in the processor's cache through all fifteen filter passes. Loops over a
// tile have a fixed length and no branches, so that the compiler vectorises them.

namespace forestlod {
namespace {

constexpr int tile_width = 32;
constexpr int tile_height = 64;
constexpr size_t tile_pixels = size_t{tile_width} * tile_height;
using Plane = std::array<float, tile_pixels>;

/// From the centre outwards. The weights on the other side are the same times `mirror`.
struct Kernel {
  std::vector<float> weights;
  float mirror = 1;

  float sum() const { return weights[0] + (1 + mirror) * std::accumulate(weights.begin() + 1, weights.end(), 0.0F); }
};

Kernel tabulate(int radius, const auto& weight_at) {
  Kernel kernel;
  for (int x = 0; x <= radius; ++x) kernel.weights.push_back(weight_at(static_cast<float>(x)));
  return kernel;
}

Kernel gaussian(float sigma, int radius) {
  Kernel kernel = tabulate(radius, [&](float x) { return std::exp(-x * x / (2 * sigma * sigma)); });
  while (kernel.weights.back() < 1e-7F) kernel.weights.pop_back();
  return kernel;
}

/// Makes the positive weights sum to 1, and the negative ones to -1.
Kernel balanced(Kernel kernel) {
  std::array<float, 2> sums{};
  for (size_t x = 0; x < kernel.weights.size(); ++x) {
    const float weight = kernel.weights[x];
    sums[weight < 0] += std::abs(weight);
    if (x > 0) sums[weight * kernel.mirror < 0] += std::abs(weight);
  }
  for (float& weight : kernel.weights) weight /= weight == 0 ? 1 : sums[weight < 0];
  return kernel;
}

struct Filters {
  Kernel luminance, red_green, blue_yellow_wide, blue_yellow_narrow;
  float wide_share = 0;
  Kernel smooth, edge, point;
  int radius = 0;

  explicit Filters(float pixels_per_degree) {
    const auto sigma_of = [&](float b) { return std::sqrt(b / (2 * pi * pi)) * pixels_per_degree; };
    radius = static_cast<int>(std::ceil(3 * sigma_of(0.04F)));
    const auto blur = [&](float b) { return gaussian(sigma_of(b), radius); };
    const auto mass = [&](float a, float b) { return a * std::sqrt(pi / b) * blur(b).sum() * blur(b).sum(); };
    luminance = balanced(blur(0.0047F));
    red_green = balanced(blur(0.0053F));
    blue_yellow_wide = balanced(blur(0.04F));
    blue_yellow_narrow = balanced(blur(0.025F));
    wide_share = mass(34.1F, 0.04F) / (mass(34.1F, 0.04F) + mass(13.5F, 0.025F));

    // Narrower than the widest blur, so `radius` holds for these too.
    const float sigma = 0.5F * 0.082F * pixels_per_degree;
    const int reach = static_cast<int>(std::ceil(3 * sigma));
    const auto bell = [&](float x) { return std::exp(-x * x / (2 * sigma * sigma)); };
    smooth = balanced(gaussian(sigma, reach));
    edge = balanced({tabulate(reach, [&](float x) { return x * bell(x); }).weights, -1});
    point = balanced(tabulate(reach, [&](float x) { return (x * x / (sigma * sigma) - 1) * bell(x); }));
  }
};

/// One row of a tile, from the values `step` apart about `centre`.
void filter_row(const Kernel& kernel, const float* centre, ptrdiff_t step, float* filtered) {
  std::array<float, tile_width> sums;
#pragma GCC unroll 8
  for (size_t x = 0; x < tile_width; ++x) sums[x] = kernel.weights[0] * centre[x];
  for (ptrdiff_t tap = 1; tap < std::ssize(kernel.weights); ++tap) {
    const float weight = kernel.weights[static_cast<size_t>(tap)];
    const float* before = centre - tap * step;
    const float* after = centre + tap * step;
    if (kernel.mirror > 0) {
#pragma GCC unroll 8
      for (size_t x = 0; x < tile_width; ++x) sums[x] += weight * (after[x] + before[x]);
    } else {
#pragma GCC unroll 8
      for (size_t x = 0; x < tile_width; ++x) sums[x] += weight * (after[x] - before[x]);
    }
  }
  std::ranges::copy(sums, filtered);
}

/// `padded` is a tile with a border on all sides. The result keeps the border above and below.
Image<float> filter_across(const Image<float>& padded, const Kernel& kernel) {
  Image<float> rows(tile_width, padded.height);
  const int border = (padded.width - tile_width) / 2;
  for (int y = 0; y < rows.height; ++y) filter_row(kernel, &padded.at(border, y), 1, &rows.at(0, y));
  return rows;
}

Plane filter_down(const Image<float>& rows, const Kernel& kernel) {
  Plane plane;
  const int border = (rows.height - tile_height) / 2;
  for (int y = 0; y < tile_height; ++y)
    filter_row(kernel, &rows.at(0, y + border), tile_width, plane.data() + y * tile_width);
  return plane;
}

Plane blur(const Image<float>& padded, const Kernel& kernel) {
  return filter_down(filter_across(padded, kernel), kernel);
}

/// XYZ over that of white.
const glm::mat3 xyz_from_rgb = glm::transpose(glm::mat3(
    glm::vec3(0.41238656F, 0.35759149F, 0.18045049F) / 0.950428545F, glm::vec3(0.21263682F, 0.71518298F, 0.07218020F),
    glm::vec3(0.01933062F, 0.11919716F, 0.95037259F) / 1.088900371F));
const glm::mat3 rgb_from_xyz = glm::inverse(xyz_from_rgb);

/// The larger of two values that are not both negative. Compilers will not vectorise a comparison of floats.
inline float larger(float a, float b) {
  return std::bit_cast<float>(std::max(std::bit_cast<int32_t>(a), std::bit_cast<int32_t>(b)));
}
inline float saturate(float value) {
  return std::bit_cast<float>(std::clamp(std::bit_cast<int32_t>(value), 0, std::bit_cast<int32_t>(1.0F)));
}

/// CIELAB's cube root with its straight toe, by two Halley steps from a guess made of the exponent.
inline float lab_curve(float t) {
  constexpr float delta = 6.0F / 29;
  const float cube = larger(t, delta * delta * delta);
  auto root = std::bit_cast<float>(std::bit_cast<int32_t>(cube) / 3 + 0x2a514067);
  root *= (root * root * root + 2 * cube) / (2 * root * root * root + cube);
  root *= (root * root * root + 2 * cube) / (2 * root * root * root + cube);
  return root + (t - cube) * (1 / (3 * delta * delta));
}

/// CIELAB with Hunt's adjustment: dark colours have less chroma.
inline glm::vec3 hunt_lab(glm::vec3 xyz) {
  const float y = lab_curve(xyz.y);
  const float lightness = 116 * y - 16;
  return {lightness, 5 * lightness * (lab_curve(xyz.x) - y), 2 * lightness * (y - lab_curve(xyz.z))};
}

float colour_distance(glm::vec3 lab_difference) {
  return std::pow(std::abs(lab_difference.x) + glm::length(glm::vec2(lab_difference.y, lab_difference.z)), 0.7F);
}

const float largest_distance = colour_distance(hunt_lab(xyz_from_rgb[1]) - hunt_lab(xyz_from_rgb[2]));

float colour_error(glm::vec3 lab_difference) {
  constexpr float knee_in = 0.4F;
  constexpr float knee_out = 0.95F;
  const float x = colour_distance(lab_difference) / largest_distance;
  if (x < knee_in) return knee_out / knee_in * x;
  return std::min(1.0F, knee_out + (1 - knee_out) / (1 - knee_in) * (x - knee_in));
}

/// What the eye makes of one tile of one image. Edges and points are squared magnitudes.
struct Percept {
  Plane lightness, a, b, edge, point;

  glm::vec3 lab(size_t i) const { return {lightness[i], a[i], b[i]}; }
};

/// YCxCz less its scales and offset, which the filters would only carry through.
std::array<Image<float>, 3> padded_opponent_channels(const Image8& image, glm::ivec2 corner, int border) {
  const Image<float> blank(tile_width + 2 * border, tile_height + 2 * border);
  std::array channels{blank, blank, blank};
  const glm::mat3 to_xyz = xyz_from_rgb;
  for (int y = 0; y < blank.height; ++y) {
    const Rgba8* row = &image.at(0, std::clamp(corner.y + y - border, 0, image.height - 1));
    for (int x = 0; x < blank.width; ++x) {
      const glm::vec3 xyz = to_xyz * glm::vec3(decode_srgb(row[std::clamp(corner.x + x - border, 0, image.width - 1)]));
      const size_t i = blank.index(x, y);
      channels[0].pixels[i] = xyz.y;
      channels[1].pixels[i] = xyz.x - xyz.y;
      channels[2].pixels[i] = xyz.y - xyz.z;
    }
  }
  return channels;
}

Plane squared_response(const Image<float>& luminance, const Image<float>& smooth_rows, const Kernel& smooth,
                       const Kernel& detector) {
  const Plane across = filter_down(filter_across(luminance, detector), smooth);
  const Plane down = filter_down(smooth_rows, detector);
  Plane squares;
  for (size_t i = 0; i < tile_pixels; ++i) squares[i] = across[i] * across[i] + down[i] * down[i];
  return squares;
}

[[gnu::flatten]] Percept perceive(const Image8& image, glm::ivec2 corner, const Filters& filters) {
  const auto [luminance, red_green, blue_yellow] = padded_opponent_channels(image, corner, filters.radius);
  const Plane y = blur(luminance, filters.luminance);
  const Plane cx = blur(red_green, filters.red_green);
  const Plane cz_wide = blur(blue_yellow, filters.blue_yellow_wide);
  const Plane cz_narrow = blur(blue_yellow, filters.blue_yellow_narrow);
  const float wide_share = filters.wide_share;
  const glm::mat3 to_rgb = rgb_from_xyz;
  const glm::mat3 to_xyz = xyz_from_rgb;
  Percept percept;
  for (size_t i = 0; i < tile_pixels; ++i) {
    const glm::vec3 rgb = to_rgb * glm::vec3(y[i] + cx[i], y[i], y[i] - glm::mix(cz_narrow[i], cz_wide[i], wide_share));
    const glm::vec3 lab = hunt_lab(to_xyz * glm::vec3(saturate(rgb.r), saturate(rgb.g), saturate(rgb.b)));
    percept.lightness[i] = lab.x;
    percept.a[i] = lab.y;
    percept.b[i] = lab.z;
  }
  const Image<float> smooth_rows = filter_across(luminance, filters.smooth);
  percept.edge = squared_response(luminance, smooth_rows, filters.smooth, filters.edge);
  percept.point = squared_response(luminance, smooth_rows, filters.smooth, filters.point);
  return percept;
}

float pixel_error(const Percept& reference, const Percept& test, size_t i) {
  if (reference.lab(i) == test.lab(i)) return 0;
  const auto change = [&](const Plane& a, const Plane& b) { return std::abs(std::sqrt(a[i]) - std::sqrt(b[i])); };
  const float feature = std::max(change(reference.edge, test.edge), change(reference.point, test.point));
  return std::pow(colour_error(reference.lab(i) - test.lab(i)), 1 - std::sqrt(feature / std::numbers::sqrt2_v<float>));
}

bool equal_within(const Image8& a, const Image8& b, glm::ivec2 low, glm::ivec2 high) {
  low = glm::max(low, 0);
  high = glm::min(high, {a.width, a.height});
  const size_t row_bytes = static_cast<size_t>(high.x - low.x) * sizeof(Rgba8);
  for (int y = low.y; y < high.y; ++y) {
    if (std::memcmp(&a.at(low.x, y), &b.at(low.x, y), row_bytes) != 0) return false;
  }
  return true;
}

void require_one_size(const Image8& a, const Image8& b) {
  if (a.width == b.width && a.height == b.height) return;
  throw std::invalid_argument(
      fmt::format("cannot compare images of {} x {} and {} x {}", a.width, a.height, b.width, b.height));
}

}  // namespace

Image<float> flip_map(const Image8& reference, const Image8& test, float pixels_per_degree) {
  require_one_size(reference, test);
  const Filters filters(pixels_per_degree);
  Image<float> errors(reference.width, reference.height);
  const glm::ivec2 size(errors.width, errors.height);
  const glm::ivec2 tile_size(tile_width, tile_height);
  const glm::ivec2 tiles = (size + tile_size - 1) / tile_size;
  parallel_for(static_cast<size_t>(tiles.x) * static_cast<size_t>(tiles.y), [&](size_t index) {
    const glm::ivec2 low = glm::ivec2(static_cast<int>(index) % tiles.x, static_cast<int>(index) / tiles.x) * tile_size;
    const glm::ivec2 high = glm::min(low + tile_size, size);
    if (equal_within(reference, test, low - filters.radius, high + filters.radius)) return;
    const Percept expected = perceive(reference, low, filters);
    const Percept seen = perceive(test, low, filters);
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        errors.at(x, y) = pixel_error(expected, seen, static_cast<size_t>((y - low.y) * tile_width + x - low.x));
      }
    }
  });
  return errors;
}

double mean_flip(const Image8& reference, const Image8& test) {
  const Image<float> errors = flip_map(reference, test);
  return std::accumulate(errors.pixels.begin(), errors.pixels.end(), 0.0) / static_cast<double>(errors.pixels.size());
}

double psnr(const Image8& reference, const Image8& test) {
  require_one_size(reference, test);
  int64_t squares = 0;
  for (size_t i = 0; i < reference.pixels.size(); ++i) {
    const glm::ivec3 difference = glm::ivec3(reference.pixels[i]) - glm::ivec3(test.pixels[i]);
    squares += difference.r * difference.r + difference.g * difference.g + difference.b * difference.b;
  }
  if (squares == 0) return std::numeric_limits<double>::infinity();
  return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(reference.pixels.size()) / static_cast<double>(squares));
}

}  // namespace forestlod
