#pragma once

#include "core/experiment/frame_result.hpp"
#include "core/reference/reference.hpp"

// The measures that compare images. None needs a device.

namespace forestlod {

/// 1 in a set of pixels, 0 elsewhere.
using Mask = Image<uint8_t>;

/// What one survey saw.
Cover cover_of(const Image8& survey);

/// The share of each pixel that is ground in the shadow of trees alone, from Capture::counts and
/// Capture::terrain_shade.
Image<float> tree_shade_of(const Image8& counts, const Image8& terrain_shade);

/// The pixels with a tree or its shadow, or within two pixels of one. `tree_shade` is empty with no shadows.
Mask near_trees(const Cover& cover, const Image<float>& tree_shade = {});

double total(const Image<float>& image);

/// `numerator / denominator`, or nothing when the denominator is 0.
Reading ratio(double numerator, double denominator);

/// FLIP summed over both masks, over the count of the reference's.
Reading tree_flip(const Image8& reference, const Mask& reference_mask, const Image8& test, const Mask& test_mask);

/// FLIP summed over the whole frame, over the count of the reference's mask.
Reading change_flip(const Image8& before, const Image8& after, const Mask& reference_mask);

/// `reference_before`, changed by as much as each pixel changed from `before` to `after`. Its error against the
/// reference of `after` is that of the change alone: an error that stays still cancels.
Image8 carried_forward(const Image8& reference_before, const Image8& before, const Image8& after);

/// Over 8 x 8 tiles, the sum of the lesser leaf area, over the reference's total.
Reading leaves_kept(const Cover& reference, const Cover& test);

}  // namespace forestlod
