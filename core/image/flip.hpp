#pragma once

#include "core/image/image.hpp"

namespace forestlod {

/// A viewer 0.7 m from a display 0.7 m and 3840 pixels wide.
inline constexpr float default_pixels_per_degree = 67.0206F;

/// LDR-FLIP (Andersson and others 2020) at each pixel, from 0 to 1. The images are sRGB and of one size; alpha is
/// ignored.
Image<float> flip_map(const Image8& reference, const Image8& test, float pixels_per_degree = default_pixels_per_degree);

double mean_flip(const Image8& reference, const Image8& test);

/// Over the 8-bit RGB codes, in decibels. Infinite for equal images.
double psnr(const Image8& reference, const Image8& test);

}  // namespace forestlod
