#pragma once

#include "core/experiment/frame_result.hpp"
#include "core/reference/reference.hpp"

// The measures that compare images. None needs a device.

namespace forestlod {

/// 1 in a set of pixels, 0 elsewhere.
using Mask = Image<uint8_t>;

/// What one survey saw.
Cover cover_of(const Image8& survey);

/// The pixels with a tree, or within two pixels of one.
Mask near_trees(const Cover& cover);

double total(const Image<float>& image);

/// `numerator / denominator`, or nothing when the denominator is 0.
Reading ratio(double numerator, double denominator);

/// FLIP summed over both masks, over the count of the reference's.
Reading tree_flip(const Image8& reference, const Mask& reference_mask, const Image8& test, const Mask& test_mask);

/// FLIP summed over the whole frame, over the count of the reference's mask.
Reading change_flip(const Image8& before, const Image8& after, const Mask& reference_mask);

/// Over 8 x 8 tiles, the sum of the lesser leaf area, over the reference's total.
Reading leaves_kept(const Cover& reference, const Cover& test);

}  // namespace forestlod
